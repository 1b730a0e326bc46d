use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;

const NOTE: Kind = Kind { name: "a note", matches: |head| head.starts_with(b"note") };

fn folder_with(contents: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, contents).unwrap();
    (folder, path)
}

fn replace(path: &Path, contents: &str) {
    Replacement::prepare(path, NOTE, &[]).unwrap().write(contents.as_bytes()).unwrap();
}

/// Asserts that every way of writing is refused with this cause.
fn assert_refused(path: &Path, others: &[&Path], cause: &str) {
    for error in [
        Replacement::prepare(path, NOTE, others).err(),
        Appender::open(path, NOTE, others).err(),
        Appender::open_shared(path, NOTE, others).err(),
    ] {
        let message = format!("{:#}", error.unwrap());
        assert!(message.starts_with("cannot write") && message.contains(cause), "{message}");
    }
}

#[test]
fn only_an_empty_file_or_one_of_the_same_kind_is_written() {
    for old in ["", "note 1"] {
        let (folder, path) = folder_with(old);
        replace(&path, "note 2");
        Appender::open(&path, NOTE, &[]).unwrap().append(b"!").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"note 2!");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
    let (folder, path) = folder_with("a thesis");
    assert_refused(&path, &[], "it is not a note");
    assert_refused(folder.path(), &[], "it is a folder");
    assert_eq!(fs::read(&path).unwrap(), b"a thesis");
}

#[test]
fn an_input_is_refused_under_any_name() {
    let (folder, path) = folder_with("note");
    let alias = folder.path().join("alias");
    fs::hard_link(&path, &alias).unwrap();
    assert_refused(&path, &[Path::new("missing"), &alias], "the same file as");
}

#[test]
fn a_file_that_comes_during_the_work_is_kept() {
    let (_folder, path) = folder_with("");
    let replacement = Replacement::prepare(&path, NOTE, &[]).unwrap();
    fs::write(&path, "a thesis").unwrap();
    assert!(replacement.write(b"note").is_err());
    assert_eq!(fs::read(&path).unwrap(), b"a thesis");
}

#[test]
fn the_draft_of_a_killed_run_is_removed_and_that_of_a_live_one_is_kept() {
    let (folder, path) = folder_with("note");
    let live = atomic::draft_of(&path).unwrap();
    let (file, stale) = atomic::draft_of(&path).unwrap().keep().unwrap();
    file.unlock().unwrap();
    replace(&folder.path().join("other"), "note");
    assert!(live.path().exists() && !stale.exists());
}

#[test]
fn a_rename_is_tried_again_only_while_the_file_is_busy() {
    let succeeds_after = |errors: &[ErrorKind]| {
        let mut errors = errors.iter();
        atomic::retry_while_busy(|| errors.next().map_or(Ok(()), |&kind| Err(kind.into()))).is_ok()
    };
    assert!(succeeds_after(&[ErrorKind::PermissionDenied, ErrorKind::ResourceBusy]));
    assert!(!succeeds_after(&[ErrorKind::StorageFull]));
}

#[cfg(unix)]
#[test]
fn a_share_that_cannot_sync_is_told_from_a_disk_that_fails() {
    assert!([Errno::NOTSUP, Errno::NOTTY].iter().all(|&error| is_unsupported(&error.into())));
    assert!(![Errno::IO, Errno::NOSPC].iter().any(|&error| is_unsupported(&error.into())));
}

#[test]
fn one_run_at_a_time_appends_to_a_file() {
    let (_folder, path) = folder_with("note 1, to");
    let appender = Appender::open(&path, NOTE, &[]).unwrap();
    let second = Appender::open(&path, NOTE, &[]).err().unwrap();
    assert!(format!("{second:#}").ends_with("another run is writing to it"));
    assert_eq!(io::read_to_string(appender.contents().unwrap().unwrap()).unwrap(), "note 1, to");
    appender.truncate(8).unwrap();
    appender.append(b"2").unwrap();
    appender.sync().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"note 1, 2");
}

#[cfg(unix)]
#[test]
fn a_replacement_goes_through_links_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, path) = folder_with("note 1");
    let [link, dangling, circle] = ["link", "dangling", "circle"].map(|n| folder.path().join(n));
    for (target, link) in [("file", &link), ("new", &dangling), ("circle", &circle)] {
        symlink(target, link).unwrap();
    }
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let old = File::open(&path).unwrap();
    replace(&link, "note 2");
    replace(&dangling, "note 3");
    assert!(link.is_symlink() && dangling.is_symlink());
    assert_eq!(io::read_to_string(old).unwrap(), "note 1", "the old file is never written");
    assert_eq!(fs::read(&path).unwrap(), b"note 2");
    assert_eq!(fs::read(folder.path().join("new")).unwrap(), b"note 3");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_refused(&circle, &[], "symbolic links");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_and_never_read() {
    use std::os::fd::AsRawFd;
    let (mut reader, writer) = io::pipe().unwrap();
    let path = PathBuf::from(format!("/dev/fd/{}", writer.as_raw_fd()));
    replace(&path, "1");
    let appender = Appender::open(&path, NOTE, &[&path]).unwrap();
    assert!(appender.contents().unwrap().is_none());
    appender.append(b"2").and_then(|()| appender.sync()).unwrap();
    let mut written = [0; 2];
    reader.read_exact(&mut written).unwrap();
    assert_eq!(&written, b"12");
}
