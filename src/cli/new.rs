//! `ordertick new`.

use std::io::{self, Read as _, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, anyhow};
use serde_json::Value;

use super::admin_token;
use crate::client::{Client, Error};
use crate::json;
use crate::server::DEFAULT_DATABASE;
use crate::wire::{Code, CreatedGame, NewGame, Seat};

/// Enough for a server that was started a moment ago.
const PATIENCE: Duration = Duration::from_secs(4);
/// A world of a million objects takes a while to make.
const REPLY_TIMEOUT: Duration = Duration::from_secs(300);
/// As deep as the parser goes. The server has its own limit.
const MAX_DEPTH: usize = 127;

#[derive(clap::Args)]
pub(super) struct NewArgs {
    /// The game: the body of POST /v1/games, as JSON or TOML. "-" is standard input.
    file: PathBuf,

    /// The server.
    #[arg(
        long,
        visible_alias = "url",
        env = "ORDERTICK_SERVER",
        default_value = "http://127.0.0.1:6923",
        value_name = "URL"
    )]
    server: String,

    /// The server's admin token. Without it, the one in --admin-token-file.
    #[arg(long, env = "ORDERTICK_ADMIN_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    admin_token: Option<String>,

    /// The file with the admin token [default: the one that `ordertick serve` makes in this folder]
    #[arg(long, env = "ORDERTICK_ADMIN_TOKEN_FILE", value_name = "FILE")]
    admin_token_file: Option<PathBuf>,

    /// Print the server's reply as JSON, for scripts.
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(args: NewArgs) -> anyhow::Result<()> {
    let game = read_game(&args.file).with_context(|| args.file.display().to_string())?;
    let client = Client::new(&args.server)?.admin(find_token(&args).await?).patience(PATIENCE).timeout(REPLY_TIMEOUT);
    let server = client.url();
    let created = client.create_game(&game).await.map_err(|error| match (error.code(), error) {
        (Some(Code::Unauthorized), _) => anyhow!("{server} refused the admin token"),
        (Some(Code::NotFound | Code::Unavailable | Code::Internal), Error::Refused(problem)) => {
            anyhow!("{server}: {}", problem.detail)
        }
        (_, Error::Refused(problem)) => anyhow!("{}: {}", args.file.display(), problem.detail),
        (_, Error::Unreachable(why)) => anyhow!("{why}; start it with `ordertick serve`, or give --server"),
        (_, error) => error.into(),
    })?;
    let mut output = io::stdout().lock();
    if args.json {
        return Ok(writeln!(output, "{}", serde_json::to_string(&created)?)?);
    }
    print_tokens(&mut output, server, &created)?;
    Ok(print_links(&mut output, server, &created)?)
}

fn read_game(path: &Path) -> anyhow::Result<NewGame> {
    let mut bytes = Vec::new();
    match path.to_str() {
        Some("-") => io::stdin().read_to_end(&mut bytes)?,
        _ => std::fs::File::open(path)?.read_to_end(&mut bytes)?,
    };
    let text = json::decode(&bytes)?;
    let has_extension = |name: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(name));
    // No TOML document starts with a brace.
    if text.trim_start().starts_with('{') || has_extension("json") {
        return Ok(json::from_slice(text.as_bytes(), MAX_DEPTH)?);
    }
    Ok(json::from_value(&toml_to_json(toml::Value::Table(text.parse()?))?)?)
}

fn toml_to_json(value: toml::Value) -> Result<Value, json::Error> {
    Ok(match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) if number.is_finite() => number.into(),
        toml::Value::Float(number) => return Err(serde::de::Error::custom(format!("JSON has no number {number}"))),
        toml::Value::Boolean(value) => value.into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => {
            let items = items.into_iter().enumerate();
            items
                .map(|(index, item)| toml_to_json(item).map_err(|error| error.in_item(index)))
                .collect::<Result<_, _>>()?
        }
        toml::Value::Table(fields) => {
            let field = |(key, value): (String, _)| {
                Ok((key.clone(), toml_to_json(value).map_err(|error| error.in_field(&key))?))
            };
            Value::Object(fields.into_iter().map(field).collect::<Result<_, _>>()?)
        }
    })
}

async fn find_token(args: &NewArgs) -> anyhow::Result<String> {
    if let Some(token) = &args.admin_token {
        return Ok(token.trim().to_owned());
    }
    let database = std::env::var("ORDERTICK_DATABASE").unwrap_or_else(|_| DEFAULT_DATABASE.to_owned());
    let path = args.admin_token_file.clone().unwrap_or_else(|| admin_token::default_path(&database));
    // A server that was started a moment ago may not have written it yet.
    let start = tokio::time::Instant::now();
    while !path.exists() && start.elapsed() < PATIENCE {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    admin_token::read(&path)?.with_context(|| {
        format!(
            "there is no {}: run this where the server runs, or give --admin-token or --admin-token-file",
            path.display()
        )
    })
}

fn print_tokens(output: &mut impl Write, server: &str, created: &CreatedGame) -> io::Result<()> {
    let CreatedGame { game, host_token, spectator_token, join_code, players } = created;
    let mut rows = vec![
        ("game".to_owned(), game.id.to_string()),
        ("url".to_owned(), format!("{server}/v1/games/{}", game.id)),
        ("host token".to_owned(), host_token.clone()),
        ("spectator token".to_owned(), spectator_token.clone()),
        ("join code".to_owned(), join_code.clone()),
    ];
    for (seat, player) in players.iter().zip(&game.players) {
        let holder = || {
            player.bot.as_ref().map_or("open: join with the code".to_owned(), |bot| format!("played by the bot {bot}"))
        };
        rows.push((format!("player {} {:?}", seat.player, seat.name), seat.token.clone().unwrap_or_else(holder)));
    }
    writeln!(
        output,
        "Created {:?} ({}, {}). Keep the tokens: they are shown only once.\n",
        game.name, game.ruleset, game.status
    )?;
    print_table(output, &rows)
}

fn print_links(output: &mut impl Write, server: &str, created: &CreatedGame) -> io::Result<()> {
    let CreatedGame { game, host_token, spectator_token, join_code, players } = created;
    let page = format!("{server}/#game={}", game.id);
    let play =
        |seat: &Seat| Some((format!("play as {:?}", seat.name), format!("{page}&token={}", seat.token.as_ref()?)));
    let mut rows: Vec<_> = players.iter().filter_map(play).collect();
    if game.players.iter().any(|player| player.open) {
        rows.push(("invite".to_owned(), format!("{page}&join={join_code}")));
    }
    rows.push((
        "run the game".to_owned(),
        format!("{page}&token={host_token}&join={join_code}&watch={spectator_token}"),
    ));
    writeln!(output, "\nIn a browser:\n")?;
    print_table(output, &rows)
}

fn print_table(output: &mut impl Write, rows: &[(String, String)]) -> io::Result<()> {
    let width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    rows.iter().try_for_each(|(label, value)| writeln!(output, "{label:width$}  {value}"))
}
