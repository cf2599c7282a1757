//! Outputs, and runs that are stopped, in cases that need Linux to stage.

use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::process::Command;

use std::fs;

use crate::common::cli::{Run, answer};

/// Runs a shell script in a folder whose only file, `out`, holds `old`. `$0` is the program.
fn beside_old_file(script: &str) -> (Run, Vec<(String, String)>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("out"), "old").unwrap();
    let mut shell = Command::new("bash");
    let output =
        shell.args(["-c", script, env!("CARGO_BIN_EXE_zeckon")]).current_dir(&folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let files = fs::read_dir(&folder).unwrap().map(Result::unwrap);
    let files =
        files.map(|file| (file.file_name().into_string().unwrap(), text(fs::read(file.path()).unwrap())));
    let run =
        Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) };
    (run, files.collect())
}

#[test]
fn a_failure_leaves_the_old_file_and_no_other() {
    for (script, code, cause) in [
        ("printf '5\\nx\\n' | $0 fib - -o out", 2, "line 2"),
        ("ulimit -f 1; $0 fib 10^5 -o out", 2, "cannot write"),
        ("ulimit -v 300000; $0 wythoff pair 10^400000000 -o out", 3, "out of memory"),
        ("ulimit -v 300000; $0 eval 'floor(pi*2^(3*10^9))' -o out", 3, "out of memory"),
        ("timeout -s INT 0.2 $0 table A000201 --from 10^999 --count 10^9 -o out", 124, ""),
        ("$0 precision sweep phi --bits 8..9 --plot out -o ./out", 2, "two outputs"),
        ("$0 fib 5 -o missing/out", 2, "cannot write missing/out"),
        ("$0 fib 5 -o /dev/full", 2, "No space"),
        ("$0 fib 5 > /dev/full", 2, "No space"),
        ("$0 fib @/dev/zero -o out", 2, "not text"),
    ] {
        let (run, files) = beside_old_file(script);
        run.fails(code, cause);
        assert_eq!(files, [("out".into(), "old".into())], "{script}");
    }
}

#[test]
fn streams_are_written_in_place() {
    assert_eq!(beside_old_file("$0 fib 7 -o >(cat)").0.answer(), "13");
    assert_eq!(beside_old_file("$0 fib 7 -o /dev/stdout >> out").1[0].1, "old13\n");
    assert_eq!(beside_old_file("($0 fib 7 -o /dev/stdout; echo more) > out").1[0].1, "13\nmore\n");
}

#[test]
fn links_and_permissions_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (link, file) = (folder.path().join("link"), folder.path().join("file"));
    symlink("file", &link).unwrap();
    answer(&["fib", "7", "-o", link.to_str().unwrap()]);
    fs::set_permissions(&file, PermissionsExt::from_mode(0o600)).unwrap();
    answer(&["fib", "8", "-o", link.to_str().unwrap()]);
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), "21\n");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn an_output_never_replaces_an_input() {
    for (contents, line) in [
        ("1 1", "$0 oeis check out --as A000201 -o out"),
        ("1 1", "$0 oeis check - --as A000201 -o ./out < out"),
        ("1,3,4", "$0 oeis identify @out -o $PWD/out"),
        ("a b", "$0 kernel find out -o out"),
        ("a", "echo a b | $0 kernel check - --set @out -o out"),
        ("5", "$0 fib - -o out < out"),
        ("5", "$0 judge bzoj2275 -o out < out"),
        ("5", "$0 table n --count @out -o out"),
        ("2^5", "$0 eval @out -o out"),
        ("phi", "$0 precision sweep @out --bits 8..9 --plot out"),
        ("a b", "ln -s out link; trap 'rm link' EXIT; $0 kernel find out -o link"),
    ] {
        let (run, files) = beside_old_file(&format!("printf '{contents}' > out; {line}"));
        run.fails(2, "would replace it");
        assert_eq!(files, [("out".into(), contents.into())], "{line}");
    }
}

#[test]
fn descriptors_are_told_from_files_by_where_links_lead() {
    assert_eq!(beside_old_file("ln -s /dev/stdout so; $0 fib 7 -o so >> out; rm so").1[0].1, "old13\n");
    assert_eq!(beside_old_file("ln -s /dev/fd fd; $0 fib 7 -o fd/3 3>> out; rm fd").1[0].1, "old13\n");
    assert_eq!(beside_old_file("$0 fib 7 -o /proc/self/cwd/out").1[0].1, "13\n");
}

#[test]
fn the_owner_is_kept_and_setuid_is_not() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // This has an effect only for root.
    let _ = chown(&file, Some(1234), Some(5678));
    fs::set_permissions(&file, PermissionsExt::from_mode(0o6755)).unwrap();
    let old = file.path().metadata().unwrap();
    answer(&["fib", "7", "-o", file.path().to_str().unwrap()]);
    let new = file.path().metadata().unwrap();
    assert_eq!((new.uid(), new.gid(), new.mode() & 0o7777), (old.uid(), old.gid(), 0o755));
}

#[test]
fn verdicts_outlast_a_closed_pipe() {
    let closed = "exec 3> >(:); wait $!;";
    for (line, code) in [
        ("echo 1 2 | $0 oeis check - --as A000201 >&3", 1),
        ("echo a b | $0 kernel check - --set a >&3", 1),
        ("echo 1/0 | $0 fib - --keep-going >&3", 2),
        ("$0 --help >&3", 0),
        ("$0 --help > /dev/full", 2),
        ("$0 --version > /dev/full", 2),
    ] {
        assert_eq!(beside_old_file(&format!("{closed} {line}")).0.code, code, "{line}");
    }
}

#[test]
fn a_stopped_run_keeps_its_rows_whole() {
    for (stopped, code) in [("$0 --timeout 1", 3), ("timeout --preserve-status -s INT 1 $0", 130)] {
        let (run, _) =
            beside_old_file(&format!("(seq 9; echo 4*10^9) > out; {stopped} fib - --threads 1 < out"));
        assert_eq!((run.code, &*run.stdout), (code, "1\n1\n2\n3\n5\n8\n13\n21\n34\n"));
        let (run, _) = beside_old_file(&format!("yes 10 | {stopped} fib - | uniq; exit ${{PIPESTATUS[1]}}"));
        assert_eq!((run.code, &*run.stdout), (code, "55\n"));
    }
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let script = "trap '' HUP; coproc $0 fib -; seq 9 >&${COPROC[1]}; head -9 <&${COPROC[0]} > /dev/null;
                  kill -HUP $COPROC_PID; sleep 0.2; echo 10 >&${COPROC[1]}; head -1 <&${COPROC[0]}";
    assert_eq!(beside_old_file(script).0.answer(), "55");
}
