//! `lab serve`, spoken to over plain sockets.

mod forms;
mod pages;
mod rebuilding;
mod resuming;

use std::collections::HashSet;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::driver::{Lab, Running, Text, wait_until};

pub(crate) struct Served {
    /// `127.0.0.1:PORT`
    host: String,
    prefix: String,
    process: Running,
}

impl Served {
    pub(crate) fn start(lab: &Lab, flags: &str) -> Self {
        let process = lab.lab("serve --port 0").args(flags).spawn();
        let address = process.first_line();
        let (host, prefix) = address["http://".len()..].split_once('/').unwrap();
        let (host, prefix) = (host.into(), format!("/{prefix}"));
        Self {
            host,
            prefix,
            process,
        }
    }

    /// The status, the head and the body.
    fn raw(&self, line: &str, headers: &str, body: &str) -> (u16, Text, Text) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request = format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (
            head[9..12].parse().unwrap(),
            Text::new(head),
            Text::new(body),
        )
    }

    pub(crate) fn get(&self, path: &str) -> (u16, Text, Text) {
        let host = format!("Host: {}\r\n", self.host);
        self.raw(&format!("GET {}{path}", self.prefix), &host, "")
    }

    fn post_with(&self, path: &str, headers: &str, body: &Value) -> (u16, Text, Text) {
        let (host, body) = (&self.host, body.to_string());
        let headers = format!(
            "Host: {host}\r\nContent-Length: {}\r\n{headers}",
            body.len()
        );
        self.raw(&format!("POST {}api/{path}", self.prefix), &headers, &body)
    }

    pub(crate) fn post(&self, path: &str, body: Value) -> (u16, Text) {
        let (status, _, body) = self.post_with(path, "Content-Type: application/json\r\n", &body);
        (status, body)
    }

    #[track_caller]
    fn run(&self, body: Value) -> String {
        let (status, body) = self.post("runs", body);
        assert_eq!(status, 200, "{body}");
        body.json()["run"].as_str().unwrap().into()
    }

    fn progress(&self, run: &str) -> Value {
        self.get(&format!("api/runs/{run}")).2.json()
    }

    #[track_caller]
    fn stopped(&self, run: &str, status: &str) -> Value {
        wait_until("the run stops", || {
            self.progress(run)["status"] != "running"
        });
        let progress = self.progress(run);
        assert_eq!(progress["status"], status, "{progress}");
        progress
    }
}

fn header(lab: &Lab, run: &str) -> Value {
    lab.lab("view").arg(run).run().journal().remove(0)
}

#[test]
fn it_refuses_what_does_not_come_from_its_own_pages() {
    let lab = Lab::new();
    lab.write("secret.txt", "swordfish");
    let served = Served::start(&lab, "");
    std::os::unix::fs::symlink(lab.path("secret.txt"), lab.path(".lab/link.txt")).unwrap();
    let (status, head, page) = served.get("patterns/self-consistency.html");
    assert_eq!(status, 200);
    head.has("referrer-policy: same-origin")
        .has("x-frame-options: DENY");
    page.has("run-panel.js");

    let front = format!("GET {}", served.prefix);
    let port = served.host.split_once(':').unwrap().1;
    for host in [
        "evil.example",
        &format!("evil.example:{port}"),
        "127.0.0.1:1",
    ] {
        assert_eq!(
            served.raw(&front, &format!("Host: {host}\r\n"), "").0,
            403,
            "{host}"
        );
    }
    assert_eq!(
        served
            .raw(&front, &format!("Host: localhost:{port}\r\n"), "")
            .0,
        200
    );
    let start = json!({"scaffold": "single-call"});
    for origin in ["http://evil.example", "null", "http://127.0.0.1:1"] {
        let headers = format!("Content-Type: application/json\r\nOrigin: {origin}\r\n");
        assert_eq!(
            served.post_with("runs", &headers, &start).0,
            403,
            "{origin}"
        );
    }
    assert_eq!(
        served
            .post_with("runs", "Content-Type: text/plain\r\n", &start)
            .0,
        415
    );

    let host = format!("Host: {}\r\n", served.host);
    for path in [
        "/",
        "/index.html",
        "/api/runs",
        "/0123456789abcdef/index.html",
    ] {
        let (status, head, body) = served.raw(&format!("GET {path}"), &host, "");
        assert_eq!(status, 404, "{path}");
        Text::new(format!("{head}{body}")).lacks(served.prefix.trim_matches('/'));
    }
    for path in [
        "../../secret.txt",
        "%2e%2e/%2e%2e/secret.txt",
        ".lab/..%2fsecret.txt",
        ".lab/link.txt",
        "/etc/passwd",
        "api/runs/..%2f..",
    ] {
        let (status, _, body) = served.get(path);
        assert!(matches!(status, 403 | 404), "{path}: {status}");
        body.lacks("swordfish");
    }
    let post = format!("POST {}api/runs", served.prefix);
    assert_eq!(
        served
            .raw(&post, &format!("{host}Content-Length: 999999999\r\n"), "")
            .0,
        413
    );
    assert!(lab.run_folders().is_empty());
}

#[test]
fn a_page_chooses_no_path_no_grant_and_no_agent_that_was_not_offered() {
    let lab = Lab::new();
    let agent = lab.echo_agent();
    lab.user_config(&format!("default_agent = 'paid'\n{}", agent.entry("paid")));
    lab.write("own.js", "return 1");
    let served = Served::start(&lab, "");
    for (body, status) in [
        (json!({"scaffold": "./own.js"}), 404),
        (json!({"scaffold": "own"}), 404),
        (json!({"scaffold": "single-call", "agent": "paid"}), 403),
        (json!({"scaffold": "single-call", "allow": "shell"}), 422),
        (
            json!({"scaffold": "single-call", "fields": {"--allow": "shell"}}),
            400,
        ),
    ] {
        assert_eq!(served.post("runs", body.clone()).0, status, "{body}");
    }
    assert!(lab.run_folders().is_empty());

    let theirs = lab
        .lab("run self-consistency --max-agents 1")
        .run()
        .suspended("MAX_AGENTS");
    assert_eq!(
        served
            .post(&format!("runs/{}/resume", theirs.id()), json!({}))
            .0,
        403
    );
    assert_eq!(agent.calls(), 1);
}

#[test]
fn a_scaffold_gets_only_the_grants_that_it_declares() {
    let lab = Lab::new();
    let agent = lab.agent_replying(&["Answer: 1"]);
    let flags = "--allow write,shell --trust-workspace --agent-command";
    let served = Served::start(&lab, &format!("{flags} {}", agent.command()));
    let form = served.get("api/scaffolds/self-consistency").2.json();
    let question = &form["fields"][0]["value"];
    let fields = json!({"question": question, "samples": "2"});
    let run =
        served.run(json!({"scaffold": "self-consistency", "agent": "command", "fields": fields}));
    served.stopped(&run, "completed");
    assert_eq!(agent.calls(), 2);
    assert_eq!(header(&lab, &run)["settings"]["grants"], json!([]));

    let fields = json!({"task": "1 + 0", "checker": "", "verifyCmd": "grep -q 1"});
    let run =
        served.run(json!({"scaffold": "retry-until-pass", "agent": "command", "fields": fields}));
    served.stopped(&run, "completed");
    assert_eq!(
        header(&lab, &run)["settings"]["grants"],
        json!(["read", "shell"])
    );
}

#[test]
fn twenty_pages_follow_a_run_that_is_killed_resumed_and_cancelled() {
    let lab = Lab::new();
    let agent = lab.agent("[ $n = 1 ] || await go; echo '<script>Answer: 1</script>'");
    let served = Served::start(&lab, &format!("--agent-command {}", agent.command()));
    let fields = json!({"samples": "2"});
    let run =
        served.run(json!({"scaffold": "self-consistency", "agent": "command", "fields": fields}));
    let html = || Text::new(served.progress(&run)["html"].as_str().unwrap());
    agent.wait_for_call(2);
    wait_until("the first reply shows", || html().contains("Answer: 1"));
    std::thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| {
                html().has("bar running").has("<svg").lacks("<script>");
            });
        }
    });
    let seen = served.progress(&run)["version"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(served.get(&format!("api/runs/{run}?seen={seen}")).0, 204);
    let (_, head, report) = served.get(&format!(".lab/runs/{run}/report.html"));
    head.has("default-src 'none'");
    report.has("Answer: 1");

    let pid = header(&lab, &run)["settings"]["pid"].as_i64().unwrap();
    kill_process(Pid::from_raw(pid as i32).unwrap(), Signal::KILL).unwrap();
    served.stopped(&run, "interrupted");
    let act = |verb: &str| assert_eq!(served.post(&format!("runs/{run}/{verb}"), json!({})).0, 200);
    act("resume");
    agent.wait_for_call(3);
    act("cancel");
    served.stopped(&run, "cancelled");
    agent.signal("go");
    act("resume");
    served.stopped(&run, "completed");
    assert_eq!(agent.calls(), 4);
}

#[test]
fn a_question_is_answered_in_the_page_and_an_artifact_stays_text() {
    let lab = Lab::new();
    let source = r#"await writeArtifact("a.html", "<script>1</script>"); return ask("Colour?");"#;
    lab.write("scaffolds/asks.js", source);
    let served = Served::start(&lab, "");
    let run = served.run(json!({"scaffold": "asks"}));
    assert_eq!(served.stopped(&run, "suspended")["ask"]["text"], "Colour?");
    assert_eq!(
        served.get("api/scaffolds/asks").2.json()["unfinished"],
        *run
    );
    served.post(&format!("runs/{run}/resume"), json!({"answer": "--teal"}));
    served.stopped(&run, "completed");
    assert_eq!(lab.lab("view").arg(&run).run().result(), "--teal");
    let (_, head, _) = served.get(&format!(".lab/runs/{run}/artifacts/a.html"));
    head.has("content-type: text/plain");
}

#[test]
fn a_page_offers_to_resume_the_completed_runs_that_resume_would_try_again() {
    let lab = Lab::new();
    let served = Served::start(&lab, "");
    for (needs, can_resume) in [(&[][..], true), (&["read"][..], false)] {
        let body = r#"return readFile("missing.txt").catch((error) => error.code)"#;
        let run = lab.script_needing(needs, body).run().completed();
        let progress = served.progress(run.id());
        assert_eq!(progress["can_resume"], can_resume, "{}", run.result());
    }
}

#[test]
fn a_busy_port_or_an_unknown_agent_gets_a_clear_message() {
    let busy = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = busy.local_addr().unwrap().port();
    let lab = Lab::new();
    let output = lab.lab(&format!("serve --port {port}")).exits(2);
    output
        .stderr
        .has(format!("port {port} is in use"))
        .has("--port 0");
    lab.lab("serve --agent claud")
        .exits(2)
        .stderr
        .has("`claude`");
}

#[test]
fn a_killed_run_gets_a_report_and_a_deleted_one_leaves_the_list() {
    let lab = Lab::new();
    let agent = lab.agent("[ $n = 1 ] || await go; echo 'Answer: 1'");
    let served = Served::start(&lab, "");
    let voter = lab
        .lab("run self-consistency --concurrency 1")
        .agent(&agent);
    let voter = voter.spawn();
    agent.wait_for_call(2);
    voter.signal(Signal::KILL);
    voter.wait();
    let dir = lab.run_folders().remove(0);
    let id = dir.file_name().unwrap().to_str().unwrap();
    let report = format!(".lab/runs/{id}/report.html");
    served.get(&report).2.has("This run was interrupted");

    let listed = served.get(".lab/runs.js").2;
    listed.has(r#""status":"interrupted""#).has(r#""total":2"#);
    listed.has(format!("runs/{id}/report.html"));
    lab.read(&report).has("Answer: 1").has(".html#your-runs");

    std::fs::remove_dir_all(&dir).unwrap();
    served.get(".lab/runs.js").2.lacks(id);
    let (status, head, body) = served.get(&report);
    assert_eq!(status, 404);
    head.has("text/plain");
    body.has("deleted");
}

#[test]
fn pages_share_the_descriptions_of_a_busy_run() {
    let lab = Lab::new();
    lab.write("scaffolds/busy.js", "for (;;) await sleep(5);");
    let served = Served::start(&lab, "");
    let run = served.run(json!({"scaffold": "busy"}));
    let began = Instant::now();
    let versions = HashSet::<Value>::from_iter((0..40).map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        served.progress(&run)["version"].clone()
    }));
    let most = began.elapsed().as_millis() as usize / 400 + 1;
    served.post(&format!("runs/{run}/cancel"), json!({}));
    assert!(versions.len() <= most, "{versions:?}");
}
