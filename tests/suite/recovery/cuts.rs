//! A property: wherever a journal is cut, a resume keeps every whole record and makes no finished
//! call again, and a journal that holds every outcome gives the same result.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::{drop_ending, numbering_agent, of_kind, whole_events};
use crate::driver::{Agent, Lab, Run, quote};
use crate::patterns::{attended, example, lab_on_sources, names};

const SEED: u64 = 1;

/// What each does next depends on the order of its outcomes. No run of one repeats a prompt.
const ORDER_SENSITIVE: [&str; 5] = [
    r#"const first = await Promise.race(["a", "b", "c"].map((name) => agent(name)));
       return agent(`after ${first}`);"#,
    r#"const won = await race(["a", "b", "c", "d", "e"].map((name) => (signal) => agent(name, { signal })));
       return [won, await agent(`after ${won.winner}`)];"#,
    r#"let place = 0;
       return pipeline(["a", "b", "c"], (item) => agent(item), (reply) => agent(`${reply} came ${++place}`));"#,
    r#"const queue = ["a", "b", "c", "d", "e"], done = [];
       const work = async (worker) => {
         while (queue.length > 0) done.push(await agent(`${worker} takes ${queue.shift()}`));
       };
       await Promise.all([1, 2, 3].map(work));
       return done;"#,
    r#"let total = 0;
       await parallel(["a", "b", "c"].map((name) => async () => {
         const reply = await agent(`${name} ${Math.random()}`);
         log(`total ${(total = total * 3 + reply.length + name.charCodeAt(0))}`);
         await sleep(2);
         await agent(`${name} saw ${total} at ${Date.now()}`);
       }));
       return [total, Date.now(), Math.random()];"#,
];

#[derive(Clone, Copy)]
enum Cuts {
    Sample(usize),
    /// After every line, and at one byte inside each.
    All,
}

impl Cuts {
    /// All of them are too many for each change.
    fn all_or(count: usize) -> Self {
        match crate::driver::is_thorough() {
            true => Self::All,
            false => Self::Sample(count),
        }
    }

    /// The lengths to keep. A run's folder never appears without its first line.
    fn of(self, journal: &[u8], dice: &mut fastrand::Rng) -> Vec<usize> {
        let ends = (1..=journal.len()).filter(|end| journal[end - 1] == b'\n');
        let ends: Vec<usize> = ends.collect();
        let mut cuts: Vec<usize> = (ends.array_windows())
            .flat_map(|[start, end]| [*start, dice.usize(start + 1..*end)])
            .collect();
        if let Self::Sample(count) = self {
            dice.shuffle(&mut cuts);
            cuts.truncate(count);
        }
        cuts
    }
}

struct Subject<'a> {
    name: &'a str,
    lab: &'a Lab,
    whole: Run,
    /// A witness that does not depend on the journal. The simulator has none.
    agent: Option<&'a Agent>,
}

impl Subject<'_> {
    fn check(&self, cuts: Cuts, dice: &mut fastrand::Rng) {
        let (name, journal) = (self.name, fs::read(self.whole.path("journal")).unwrap());
        drop_ending(&self.whole);
        let replayed = self.resume();
        assert_eq!(replayed.result(), self.whole.result(), "{name}");
        let attempts = of_kind(&whole_events(&journal), "attempt_started").count();
        assert_eq!(replayed.events("attempt_started").len(), attempts, "{name}");

        for length in cuts.of(&journal, dice) {
            // Shown only if the test fails.
            println!("{name}: cut at byte {length} of {}", journal.len());
            self.check_cut(&journal[..length], cuts);
        }
    }

    fn resume(&self) -> Run {
        let resume = self.lab.lab("resume").arg(self.whole.id());
        attended(self.lab, resume, "", ["yes"; 9]).completed()
    }

    fn paid(&self) -> usize {
        self.agent.map_or(0, Agent::calls)
    }

    fn check_cut(&self, kept: &[u8], cuts: Cuts) {
        fs::write(self.whole.path("journal"), kept).unwrap();
        self.lab.write("asked", "");
        let before = whole_events(kept);
        let resumed = self.resume();
        let after = resumed.journal();
        assert_eq!(after[..before.len()], before);

        let id = |event: &Value| event["call"].as_u64().unwrap();
        let finished: BTreeSet<u64> = of_kind(&before, "call_finished").map(id).collect();
        for kind in ["call_requested", "attempt_started", "call_finished"] {
            for event in of_kind(&after[before.len()..], kind) {
                assert!(!finished.contains(&id(event)), "repeated: {event}");
            }
        }
        if self.agent.is_some() {
            let answered: Vec<&str> = of_kind(&before, "call_requested")
                .filter(|event| finished.contains(&id(event)))
                .filter_map(|event| event["request"]["prompt"].as_str())
                .collect();
            let asked = fs::read_to_string(self.lab.path("asked")).unwrap();
            for prompt in asked.lines() {
                assert!(!answered.contains(&prompt), "paid twice: {prompt}");
            }
        }
        if self.agent.is_some() || matches!(cuts, Cuts::All) {
            let paid = self.paid();
            assert_eq!(self.resume().result(), resumed.result());
            assert_eq!((resumed.journal(), self.paid()), (after, paid));
        }
    }
}

fn check_bundled(cuts: Cuts, every: usize) {
    let mut dice = fastrand::Rng::with_seed(SEED);
    for name in names().iter().step_by(every) {
        let lab = &lab_on_sources();
        let subject = Subject {
            name,
            lab,
            whole: example(lab, name, SEED, "").completed(),
            agent: None,
        };
        subject.check(cuts, &mut dice);
    }
}

fn check_order_sensitive(cuts: Cuts) {
    let mut dice = fastrand::Rng::with_seed(SEED);
    for name in ORDER_SENSITIVE {
        let lab = &Lab::new();
        // Uneven delays, so that calls finish out of order, and differently after a cut.
        let delay = "sleep 0.0$((n * 2 % 3))";
        let note = format!(r#"echo "$prompt" >>{}"#, quote(lab.path("asked")));
        let agent = numbering_agent(lab, &format!("{note}; {delay}"));
        let script = lab.script(name).args(&format!("--seed {SEED}"));
        let subject = Subject {
            name,
            lab,
            whole: script.agent(&agent).run().completed(),
            agent: Some(&agent),
        };
        subject.check(cuts, &mut dice);
    }
}

#[test]
fn some_bundled_scaffolds_resume_from_a_cut() {
    check_bundled(Cuts::Sample(1), 12);
}

#[test]
fn races_pipelines_pools_and_counters_resume_from_a_sample_of_cuts() {
    check_order_sensitive(Cuts::Sample(1));
}

#[test]
#[ignore = "takes minutes"]
fn every_bundled_scaffold_resumes_from_its_cuts() {
    check_bundled(Cuts::all_or(6), 1);
}

#[test]
#[ignore = "takes a minute"]
fn races_pipelines_pools_and_counters_resume_from_their_cuts() {
    check_order_sensitive(Cuts::all_or(20));
}
