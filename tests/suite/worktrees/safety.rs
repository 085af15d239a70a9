//! Agents and users do not leave git alone, and none of their work may be lost for it.

use std::fs;

use serde_json::json;

use super::{GRANTS, Project, TWO_STEPS};
use crate::driver::{Agent, Invocation, Run};

impl Project {
    /// One agent runs these commands in a worktree.
    pub(super) fn edit(&self, commands: &str) -> Run {
        let prompt = json!(format!("$ {commands}; echo done"));
        let source = format!(r#"return agent({prompt}, {{ isolation: "worktree" }});"#);
        self.script(&source).run()
    }

    fn on_branch(&self, file: &str) -> String {
        let branch = self.only_branch();
        self.git(&format!("show {branch}:{file}")).to_string()
    }

    fn resume(&self) -> Invocation {
        self.lab.lab("resume latest --max-agents 99").args(GRANTS)
    }

    pub(super) fn commit_file(&self, name: &str, text: &str) {
        self.lab.write(name, text);
        self.git("add --all");
        self.git("commit -m user");
    }

    /// Migrates `a.js`, `b.js` and `c.js`. The check fails while one of them holds `bad`.
    fn migrate(&self, agent: &Agent, flags: &str) -> Run {
        for name in ["a.js", "b.js", "c.js"] {
            self.commit_file(name, "old\n");
        }
        let run = self
            .lab
            .lab("run large-migration Migrate --set 'verifyCmd=! grep bad *.js'");
        run.args(GRANTS).args(flags).agent(agent).run()
    }
}

pub(super) fn worktree_of(run: &Run) -> std::path::PathBuf {
    let entries = fs::read_dir(run.path("dir").join("worktrees")).unwrap();
    let mut paths = entries.map(|entry| entry.unwrap().path());
    paths.find(|path| path.is_dir()).expect("a worktree")
}

#[test]
#[ignore = "needs git"]
fn work_reaches_the_runs_own_branch_wherever_the_agent_left_head() {
    for checkout in ["-b feature", "--detach", "release"] {
        let project = Project::new();
        project.git("branch release");
        let edit = format!("git checkout -q {checkout}; echo edit >notes.txt");
        project.edit(&edit).completed();
        assert_eq!(project.on_branch("notes.txt"), "edit");
        assert_eq!(
            project.git("rev-parse release"),
            project.git("rev-parse main")
        );
    }
}

#[test]
#[ignore = "needs git"]
fn work_on_an_unrelated_branch_fails_the_call_and_stays_where_it_is() {
    let project = Project::new();
    project.git("checkout -b release");
    project.commit_file("release.txt", "");
    project.git("checkout main");
    project.commit_file("main.txt", "");
    let before = project.git("rev-parse release");
    let run = project.edit("git checkout -q release; echo edit >notes.txt");
    let run = run.failed("WORKTREE_FAILED");
    assert_eq!(project.git("rev-parse release"), before);
    assert_eq!(
        project.lab.read(worktree_of(&run).join("notes.txt")),
        "edit\n"
    );
    project.git("checkout release");
}

#[test]
#[ignore = "needs git"]
fn a_finished_run_leaves_only_what_git_does_not_hold() {
    let project = Project::new();
    project.commit_file(".gitignore", "out/\n");
    let edit = "mkdir out; echo report >out/report; git init -q inner; echo x >inner/x";
    let run = project.edit(edit).completed();
    run.output.stderr.has("kept in").has("inner, out");
    let kept = worktree_of(&run);
    assert_eq!(project.lab.read(kept.join("out/report")), "report\n");
    assert!(!kept.join("notes.txt").exists());
    project.git(&format!("-C {} add x", kept.join("inner").display()));
    project.git(&format!("checkout {}", project.only_branch()));
}

#[test]
#[ignore = "needs git"]
fn a_submodule_is_said_to_be_empty_and_work_in_one_is_kept() {
    let project = Project::new();
    for tool in ["basename", "sed", "uname", "tr", "wc"] {
        project.lab.with_tool(tool);
    }
    project.git("clone . ../library");
    project.git("-c protocol.file.allow=always submodule add ../library vendor");
    project.git("commit -m vendor");
    let update = "git -c protocol.file.allow=always submodule -q update --init";
    let run = project.edit(&format!("{update} && echo edit >>vendor/notes.txt"));
    let run = run.completed();
    run.output
        .stderr
        .has("submodules are empty")
        .has("kept whole");
    let notes = project.lab.read(worktree_of(&run).join("vendor/notes.txt"));
    assert_eq!(notes, "committed\nedit\n");
}

#[test]
#[ignore = "needs git"]
fn ordinary_repositories_are_not_refused() {
    for setting in [
        "init scratch",
        "branch lab",
        "config core.safecrlf true",
        "sparse-checkout set app",
    ] {
        let project = Project::new();
        project.git("config core.autocrlf input");
        project.git(setting);
        project
            .edit(r"mkdir new; printf 'edit\r\n' >new/file")
            .completed();
        assert_eq!(project.on_branch("new/file"), "edit", "{setting}");
    }
}

#[test]
#[ignore = "needs git"]
fn untracked_files_are_announced_and_one_with_a_key_is_left_out() {
    let (project, key) = (Project::new(), "sk-test-0123456789abcdef");
    project.lab.write("salary.txt", "private");
    project.lab.write(".env", key);
    let script = project.script(r#"return withWorktree("a", () => agent("$ ls -A"));"#);
    let run = script.env("MY_API_KEY", key).run().completed();
    let said = &run.output.stderr;
    said.has("untracked files: salary.txt.")
        .has("left out of the worktree: .env");
    project.git("log --all --patch").lacks(key);
}

#[test]
#[ignore = "needs git"]
fn a_run_belongs_to_the_repository_that_it_is_resumed_in() {
    let project = Project::new();
    project.agent.signal("go");
    let source = TWO_STEPS.replace("[ $n = 2 ]", "false");
    let script = project.script(&source).args("--max-agents 1");
    let stopped = script.run().suspended("MAX_AGENTS");
    let copy = project.lab.command(project.lab.path("../bin/cp"));
    copy.args("-R . ../copy").succeeds();
    let resume = project.resume().in_folder(project.lab.path("../copy"));
    resume.run().completed();

    let show = format!("-C ../copy show {}:steps", project.only_branch());
    assert_eq!(project.git(&show), "one\ntwo");
    assert_eq!(project.on_branch("steps"), "one");
    let status = format!("-C {} status --porcelain", worktree_of(&stopped).display());
    assert_eq!(project.git(&status), "");
}

#[test]
#[ignore = "needs git"]
fn a_retry_keeps_finished_files_and_the_users_commit_when_it_rolls_back() {
    let project = Project::new();
    let agent = project.lab.agent(
        r#"file=${LAB_LABEL#* }
           [ $file = a.js ] && { [ -e "$here/up" ] || exit 1; echo bad >a.js; } || echo new >$file
           echo done"#,
    );
    project.migrate(&agent, "").completed();
    project.git(&format!("checkout {}", project.only_branch()));
    project.commit_file("mine.txt", "mine");
    agent.signal("up");
    let refused = project.resume().run().failed("WORKTREE_FAILED");
    refused.error().has("Switch to another branch");

    project.git("checkout main");
    let retry = project.resume().run().completed();
    let counts = json!({"failed-rolled-back": 1, "migrated": 2});
    assert_eq!((&retry.result()["counts"], agent.calls()), (&counts, 4 + 2));
    let files = ["a.js", "b.js", "c.js", "mine.txt"].map(|file| project.on_branch(file));
    assert_eq!(files, ["old", "new", "new", "mine"]);
}

#[test]
#[ignore = "needs git"]
fn a_rollback_after_a_resume_undoes_only_the_runs_own_work() {
    let project = Project::new();
    let agent = project.lab.agent("echo bad >${LAB_LABEL#* }; echo done");
    let stopped = project.migrate(&agent, "--max-agents 1");
    let worktree = worktree_of(&stopped.suspended("MAX_AGENTS"));
    project
        .lab
        .write(worktree.join("notes.txt"), "committed by hand");
    let git = |rest: &str| project.git(&format!("-C {} {rest}", worktree.display()));
    git("commit --all -m mine");
    let mine = git("rev-parse HEAD");
    git("checkout -b aside");
    project
        .lab
        .write(worktree.join("draft.txt"), "not committed");

    let run = project.resume().run().completed();
    run.output.stderr.has("done on the branch aside");
    run.output.stderr.has("That work was put back");
    let files = ["a.js", "notes.txt", "draft.txt"].map(|file| project.on_branch(file));
    assert_eq!(files, ["old", "committed by hand", "not committed"]);
    project.git(&format!(
        "merge-base --is-ancestor {mine} {}",
        project.only_branch()
    ));
}

#[test]
#[ignore = "needs git"]
fn a_rollback_that_conflicts_with_the_users_edit_is_undone() {
    let project = Project::new();
    let agent = project.lab.agent("echo bad >>${LAB_LABEL#* }; echo done");
    let stopped = project.migrate(&agent, "--max-agents 1");
    let worktree = worktree_of(&stopped.suspended("MAX_AGENTS"));
    project.lab.write(worktree.join("a.js"), "mine\n");
    let run = project.resume().run().failed("WORKTREE_FAILED");
    run.error().has("conflicts with that work");
    assert_eq!(project.on_branch("a.js"), "mine\nbad");
}

#[test]
#[ignore = "needs git"]
fn goal_loop_vouches_only_for_the_branch_as_it_is() {
    let project = Project::new();
    let agent = project.lab.agent(
        r#"case $LAB_LABEL in
             "work 1") [ -e "$here/up" ] || exit 1; echo broken >notes.txt; echo done ;;
             work*) echo new >notes.txt; echo done ;;
             *) echo '{"reason": "I agree to anything.", "met": true}' ;;
           esac"#,
    );
    let run = project
        .lab
        .lab("run goal-loop Go --set 'verifyCmd=grep new notes.txt'");
    run.args(GRANTS).agent(&agent).run().completed();
    agent.signal("up");
    let retry = project.resume().run().completed();
    assert_eq!(retry.result()["rounds"][0]["outcome"], "failing");
    assert_eq!(*retry.answer(), project.only_branch());
    assert_eq!(project.on_branch("notes.txt"), "new");
}
