//! `lab completions`

use crate::driver::{Lab, Text};

/// What bash offers for the last word of a line.
fn offered(lab: &Lab, line: &str) -> Text {
    let ask = r#"source ./lab.bash
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _lab lab "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        printf %s "${COMPREPLY[*]}""#;
    let bash = lab.command("bash").arg("-c").arg(ask).arg("bash");
    bash.args(line).succeeds().stdout
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_commands_flags_scaffolds_and_agents() {
    let lab = Lab::new();
    lab.with_tool("bash");
    lab.write("lab.bash", &*lab.lab("completions bash").succeeds().stdout);
    for (line, expected) in [
        ("lab resu", "resume"),
        ("lab sync-docs --ch", "--check"),
        ("lab run self-c", "self-consistency"),
        ("lab bench tourn", "tournament"),
        ("lab new mine --from deb", "debate"),
        ("lab run debate --allo", "--allow"),
        ("lab run debate --agent cod", "codex"),
        ("lab bench debate --agent rec", "recorded"),
        ("lab plugin cl", "claude"),
    ] {
        assert_eq!(offered(&lab, line), expected, "{line}");
    }
}

#[test]
fn each_script_has_our_names_and_neither_hidden_flags_nor_the_workspaces_names() {
    let lab = Lab::new();
    lab.write("scaffolds/from-a-stranger.js", "return 1");
    for shell in ["bash", "zsh", "Fish"] {
        let script = lab.lab("completions").arg(shell).succeeds().stdout;
        script.has("trust-workspace").has("self-consistency");
        script.lacks("allow-agent-write").lacks("from-a-stranger");
    }
    lab.lab("completions csh")
        .exits(2)
        .stderr
        .has("bash, zsh, fish");
}
