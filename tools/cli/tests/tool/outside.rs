//! `racc match --outside`, with the example clients.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use crate::python;
use serde_json::Value;

const SECRET: &str = "it's-{50%}:(odd)//";

fn racc_match(options: &[&str]) -> Command {
    let mut racc = Command::new(env!("CARGO_BIN_EXE_racc"));
    racc.arg("match").args(options).env("RACC_SECRET", SECRET);
    racc
}

/// An expert's body among seven novices. Returns the match's result, and the client's summary.
fn play(mut python: Command, script: &str) -> (Value, Value) {
    let mut racc = racc_match(&["--outside", "1", "--listen", "0", "--json"])
        .args(["--bots", "7", "--skill", "novice", "--minutes", "2"])
        .args(["--cfg", "racc add name=Ada skill=expert"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut news, mut console) = (BufReader::new(racc.stderr.take().unwrap()), String::new());
    while !console.contains("waiting for 1 ") {
        assert!(news.read_line(&mut console).unwrap() > 0, "{console}");
    }
    let address = console.split_whitespace().last().unwrap();
    assert!(address.starts_with("127.0.0.1:"));
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/outside");
    let client = python
        .args([&format!("{examples}/{script}"), address, "Ada"])
        .env("RACC_SECRET", SECRET)
        .output()
        .unwrap();
    if !client.status.success() {
        racc.kill().unwrap();
    }
    news.read_to_string(&mut console).unwrap();
    let racc = racc.wait_with_output().unwrap();
    let complaints = String::from_utf8_lossy(&client.stderr);
    assert!(client.status.success(), "{complaints}");
    assert!(racc.status.success(), "{console}");
    assert!(!complaints.contains("refused"), "{complaints}");
    assert!(!console.contains("(odd)"), "{console}");
    let [outcome, summary] = [racc.stdout, client.stdout].map(|it| serde_json::from_slice(&it));
    (outcome.unwrap(), summary.unwrap())
}

/// The kills are the server's count, and none of the play was the built-in mind's.
fn assert_collects_and_scores((outcome, summary): &(Value, Value)) {
    let mut bots = outcome["bots"].as_array().unwrap().iter();
    let ada = bots.find(|bot| bot["outside"] == true).unwrap();
    println!("{ada} {summary}");
    assert_eq!(ada["name"], "Ada");
    assert!(ada["kills"].as_u64().unwrap() >= 3);
    assert_eq!(summary["builtin_seconds"], 0.0);
    // Everyone starts with two.
    assert!(summary["weapons"].as_array().unwrap().len() >= 4);
}

#[test]
fn the_python_client_collects_and_scores_the_same_each_time() {
    let python = || python::with("Python 3.10", "match 0:\n case _: pass");
    let Some((one, other)) = python().zip(python()) else {
        return;
    };
    let first = play(one, "client.py");
    assert_collects_and_scores(&first);
    assert_eq!(first, play(other, "client.py"));
}

#[test]
fn the_soar_agent_collects_and_scores() {
    if let Some(python) = python::with("`pip install soar-sml`", "import soar_sml") {
        assert_collects_and_scores(&play(python, "soar_agent.py"));
    }
}

#[test]
fn a_match_that_no_client_could_join_is_refused() {
    let refusal = |racc: &mut Command| {
        let output = racc.output().unwrap();
        (
            output.status.code(),
            String::from_utf8(output.stderr).unwrap(),
        )
    };
    let outside = || racc_match(&["--outside", "2", "--listen", "0"]);
    let (status, said) = refusal(outside().env_remove("RACC_SECRET"));
    assert!(status == Some(1) && said.contains("RACC_SECRET"), "{said}");
    let (status, said) = refusal(outside().env("RACC_SECRET", "hunter2"));
    assert!(status == Some(1) && said.contains("12 to 128") && !said.contains("hunter2"));
    assert_eq!(refusal(outside().args(["--bots", "1"])).0, Some(2));
    assert_eq!(refusal(&mut racc_match(&["--listen", "0"])).0, Some(2));

    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let (status, said) = refusal(&mut racc_match(&["--outside", "1", "--listen", &address]));
    assert!(status == Some(1) && said.contains(&format!("cannot listen on {address}")));
}
