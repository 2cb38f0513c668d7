//! Outgoing HTTP.

use reqwest::{Client, ClientBuilder};

/// Builds a client that verifies HTTPS against the system's certificates, and still speaks plain HTTP where there are
/// none.
pub(crate) fn http(configure: impl Fn(ClientBuilder) -> ClientBuilder) -> reqwest::Result<Client> {
    // This fails only if the program has already chosen a provider, which then serves as well.
    #[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = || configure(Client::builder().user_agent(concat!("ordertick/", env!("CARGO_PKG_VERSION"))));
    builder().build().or_else(|_| builder().tls_certs_only([]).build())
}
