//! How patient the server is with connections, and how many it takes.

use std::time::Duration;

/// Time-outs and caps of the HTTP server. Start from [`HttpSettings::default`] and set the fields that should differ.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Connections", about = None, long_about = None)]
#[non_exhaustive]
pub struct HttpSettings {
    /// Open connections; a further one is answered with 503.
    #[arg(long, env = "ORDERTICK_MAX_CONNECTIONS", default_value_t = Self::default().max_connections, value_name = "N")]
    pub max_connections: usize,

    /// Bytes that large request bodies may hold at once, as text or parsed; a further one is answered with 503. One
    /// body always fits.
    #[arg(long, env = "ORDERTICK_MAX_BYTES_IN_FLIGHT", value_name = "N")]
    #[arg(default_value_t = Self::default().max_bytes_in_flight)]
    pub max_bytes_in_flight: usize,

    /// Seconds for a new connection to send the head of its first request.
    #[arg(long = "header-timeout-seconds", env = "ORDERTICK_HEADER_TIMEOUT_SECONDS", default_value = "10")]
    #[arg(value_parser = seconds, value_name = "SECONDS")]
    pub header_timeout: Duration,

    /// Seconds after a reply for the connection to send the head of its next request.
    #[arg(long = "keep-alive-seconds", env = "ORDERTICK_KEEP_ALIVE_SECONDS", default_value = "120")]
    #[arg(value_parser = seconds, value_name = "SECONDS")]
    pub keep_alive: Duration,

    /// Seconds that a request's body may stall, or fall behind 16 KiB a second.
    #[arg(long = "body-timeout-seconds", env = "ORDERTICK_BODY_TIMEOUT_SECONDS", default_value = "30")]
    #[arg(value_parser = seconds, value_name = "SECONDS")]
    pub body_timeout: Duration,

    /// Seconds that a client may leave a reply or a stream unread.
    #[arg(long = "write-timeout-seconds", env = "ORDERTICK_WRITE_TIMEOUT_SECONDS", default_value = "60")]
    #[arg(value_parser = seconds, value_name = "SECONDS")]
    pub write_timeout: Duration,

    /// Seconds, beyond the longest `wait`, that another node may stay silent on a forwarded request.
    #[arg(long = "forward-timeout-seconds", env = "ORDERTICK_FORWARD_TIMEOUT_SECONDS", default_value = "30")]
    #[arg(value_parser = seconds, value_name = "SECONDS")]
    pub forward_timeout: Duration,

    /// Seconds that the requests under way get to finish when the server stops.
    #[arg(long = "shutdown-timeout-seconds", env = "ORDERTICK_SHUTDOWN_TIMEOUT_SECONDS", default_value = "20")]
    #[arg(value_parser = seconds, value_name = "SECONDS")]
    pub shutdown_timeout: Duration,
}

impl Default for HttpSettings {
    fn default() -> Self {
        Self {
            max_connections: 10_000,
            max_bytes_in_flight: 256 << 20,
            header_timeout: Duration::from_secs(10),
            keep_alive: Duration::from_secs(120),
            body_timeout: Duration::from_secs(30),
            write_timeout: Duration::from_secs(60),
            forward_timeout: Duration::from_secs(30),
            shutdown_timeout: Duration::from_secs(20),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.001 to 1000000000")
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::HttpSettings;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        settings: HttpSettings,
    }

    #[test]
    fn the_flags_have_the_same_defaults_as_the_library() {
        assert_eq!(Flags::parse_from(["serve"]).settings, HttpSettings::default());
    }
}
