//! Random scripts that read, edit, check and fail, and a user who edits between their attempts.

use std::collections::HashSet;
use std::fs;

use fastrand::Rng;

use crate::driver::{Lab, Run};

const FLAGS: &str = "--allow write,shell --trust-workspace";
const FILES: [&str; 3] = ["a", "b", "c"];

/// A prompt is `KIND STEP [FILE]`. A step fails while `../down/STEP` is there.
const AGENT: &str = r#"set -- $prompt
    [ -e "$here/../../down/$2" ] && exit 1
    case $1 in
      think) reply=thought ;;
      look) reply=$(cat a b c) ;;
      edit) echo "edit$2" >>"$3"; reply=edited ;;
    esac
    echo $1 $2 $reply >>"$here/../../paid"
    echo "$reply""#;

const HELPERS: &str = r#"
    const think = (step) => agent(`think ${step}`, { access: "none" });
    const look = (step) => agent(`look ${step}`, { access: "read" });
    const check = async () => (await shell("cat a b c")).stdout.trim();
    const rewrite = async (step, file) => {
      const text = await readFile(file);
      if (await think(step)) await writeFile(file, `${text}rewrite${step}\n`);
    };
    await think("first");"#;

struct Trial {
    lab: Lab,
    rng: Rng,
    /// What the script's edits and the user's have added, each of which must end up in the files.
    work: Vec<String>,
    users: Vec<String>,
    down: Vec<usize>,
}

impl Trial {
    fn step(&mut self, step: usize) -> String {
        let file = self.rng.choice(FILES).unwrap();
        if self.rng.u8(..3) == 0 {
            self.lab.write(format!("../down/{step}"), "");
            self.down.push(step);
        }
        let (code, adds) = match self.rng.u8(..6) {
            0 => (format!("think({step})"), None),
            1 => (format!("look({step})"), None),
            2 => ("check()".into(), None),
            3 => (format!("agent('edit {step} {file}')"), Some("edit")),
            4 => (format!("rewrite({step}, '{file}')"), Some("rewrite")),
            _ => (
                format!("appendFile('{file}', 'append{step}\\n')"),
                Some("append"),
            ),
        };
        self.work.extend(adds.map(|kind| format!("{kind}{step}")));
        format!("await {code};\n")
    }

    fn contents(&self) -> String {
        let all = FILES.map(|file| self.lab.read(file).to_string());
        all.concat().trim().into()
    }

    fn count(&self, line: &str) -> usize {
        self.contents().lines().filter(|it| *it == line).count()
    }

    fn user_may_edit(&mut self) {
        if self.rng.bool() {
            let (file, line) = (
                self.rng.choice(FILES).unwrap(),
                format!("user{}", self.users.len()),
            );
            self.lab
                .write(file, format!("{}{line}\n", self.lab.read(file)));
            self.users.push(line);
        }
    }

    /// One step comes back up, or all of them.
    fn recover(&mut self) {
        let left = self.down.len().saturating_sub(1) * usize::from(self.rng.bool());
        for step in self.down.drain(left..) {
            fs::remove_file(self.lab.path(format!("../down/{step}"))).unwrap();
        }
    }

    fn resume(&self) -> Run {
        // The checks here change no file, so whatever is in doubt is work.
        let resume = self.lab.lab("resume latest --in-doubt keep");
        resume.args(FLAGS).run()
    }
}

fn try_seed(seed: u64) {
    let mut trial = Trial {
        lab: Lab::new(),
        rng: Rng::with_seed(seed),
        work: Vec::new(),
        users: Vec::new(),
        down: Vec::new(),
    };
    // With a site of its own, it is spared unpacking the book.
    trial.lab.write("site/.lab-site", "");
    for file in FILES {
        trial.lab.write(file, format!("{file}\n"));
    }
    let steps = String::from_iter((0..6).map(|step| trial.step(step)));
    let body = format!("{HELPERS}\n{steps}return [await look('last'), await check()];");
    let agent = trial.lab.agent(AGENT);
    let script = trial.lab.script_needing(&["write", "shell"], &body);
    let mut run = script.args(FLAGS).agent(&agent).run();

    for attempt in 0.. {
        let contents = trial.contents();
        let story = format!(
            "seed {seed}, attempt {attempt}:\n{steps}{contents}\n{}",
            run.json
        );
        assert!(attempt < 9, "it never finishes: {story}");
        for line in &trial.users {
            assert_eq!(trial.count(line), 1, "the user's {line}: {story}");
        }
        if run["status"] == "completed" {
            let vouched = serde_json::json!([contents, contents]);
            assert_eq!(*run.result(), vouched, "a stale look or check: {story}");
        }
        if run["status"] == "completed" && run.calls().1 == 0 {
            for line in &trial.work {
                // A script that reads a changed file afresh makes its own change to it again.
                let most = if line.starts_with("rewrite") {
                    attempt + 1
                } else {
                    1
                };
                assert!((1..=most).contains(&trial.count(line)), "{line}: {story}");
            }
            break;
        }
        trial.user_may_edit();
        trial.recover();
        run = trial.resume();
    }

    let (paid, mut seen) = (trial.lab.read("../paid"), HashSet::new());
    for answer in paid.lines().filter(|line| !line.starts_with("edit")) {
        assert!(
            seen.insert(answer),
            "seed {seed}: paid twice for {answer}\n{steps}"
        );
    }
}

#[test]
#[ignore = "slow: it starts `lab` many times"]
fn a_retry_loses_no_edit_vouches_for_nothing_stale_and_pays_for_nothing_that_holds() {
    let seeds = if crate::driver::is_thorough() {
        500
    } else {
        25
    };
    (0..seeds).for_each(try_seed);
}
