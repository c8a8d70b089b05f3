//! Replacing files without ever leaving half of one.

use std::fs;
use std::io::{self, Seek, Write};
use std::path::Path;

/// Makes `bytes` the contents of `path`, all at once or not at all.
///
/// An existing file keeps its mode, a symbolic link to it stays a link, and a read-only file is
/// refused. What is no regular file, such as `/dev/null`, is written to directly.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_parts_atomically(path, &[bytes])
}

/// [`write_atomically`] for contents that are too large to join in memory first.
pub fn write_parts_atomically(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let write = |file: &mut fs::File| parts.iter().try_for_each(|part| file.write_all(part));
    let (target, permissions) = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return write(&mut fs::File::create(path)?),
        Ok(metadata) if metadata.permissions().readonly() => return Err(read_only()),
        Ok(metadata) => (path.canonicalize()?, Some(metadata.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => (path.to_owned(), None),
        Err(error) => return Err(error),
    };
    let mut temporary = temporary_beside(&target)?;
    write(temporary.as_file_mut())?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    temporary.persist(&target)?;
    Ok(())
}

/// Changes a user's own file from `read` to `new`, and refuses if it no longer holds `read`.
///
/// Beyond what [`write_atomically`] promises, the file keeps its owner and its hard links, and the
/// new text is on the disk before the old goes.
pub fn rewrite(path: &Path, read: &[u8], new: &[u8]) -> io::Result<()> {
    let target = path.canonicalize()?;
    let metadata = fs::metadata(&target)?;
    if metadata.permissions().readonly() {
        return Err(read_only());
    }
    let mut copy = temporary_beside(&target)?;
    let can_replace = takes_the_place_of(copy.as_file(), &metadata);
    copy.as_file().set_permissions(metadata.permissions())?;
    copy.write_all(new)?;
    copy.as_file().sync_all()?;
    if !metadata.is_file() || fs::read(&target)? != read {
        return Err(io::Error::other("it has changed since it was read; run the command again"));
    }
    if can_replace {
        copy.persist(&target)?;
        return Ok(());
    }
    // Only writing in place keeps the inode. Should we be killed, the copy stays.
    let mut file = fs::OpenOptions::new().write(true).open(&target)?;
    grow(&mut file, read.len(), new)?;
    overwrite(&mut file, new).map_err(|error| match copy.keep() {
        Ok((_, kept)) => io::Error::other(format!("{error}; the text is in {}", kept.display())),
        Err(_) => error,
    })
}

/// Claims the room for `new` first, so that a full disk leaves the old `length` bytes as they are.
fn grow(file: &mut fs::File, length: usize, new: &[u8]) -> io::Result<()> {
    file.seek(io::SeekFrom::End(0))?;
    let grown = file.write_all(new.get(length..).unwrap_or_default());
    grown.or_else(|error| file.set_len(length as u64).and(Err(error)))
}

fn overwrite(file: &mut fs::File, new: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(new)?;
    file.set_len(new.len() as u64)?;
    file.sync_all()
}

/// Gives `copy` the owner of the `old` file, and says whether renaming it would then lose nothing.
#[cfg(unix)]
fn takes_the_place_of(copy: &fs::File, old: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let has_owner = copy.metadata().is_ok_and(|it| (it.uid(), it.gid()) == (old.uid(), old.gid()));
    old.nlink() == 1 && (has_owner || fchown(copy, Some(old.uid()), Some(old.gid())).is_ok())
}

#[cfg(not(unix))]
fn takes_the_place_of(_: &fs::File, _: &fs::Metadata) -> bool {
    true
}

fn temporary_beside(target: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Opened by us, so that a new file gets the usual mode rather than a private one.
    tempfile::Builder::new()
        .prefix(".opbook-")
        .make_in(folder.unwrap_or(Path::new(".")), |path| fs::File::create_new(path))
}

fn read_only() -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only")
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn keeps_the_mode_and_the_link() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_rewrite_reaches_every_hard_link() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "old").unwrap();
        fs::hard_link(&file, &link).unwrap();
        for (old, new) in [("old", "much longer"), ("much longer", "short")] {
            rewrite(&file, old.as_bytes(), new.as_bytes()).unwrap();
            assert_eq!(fs::read_to_string(&link).unwrap(), new);
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_file_that_changed_since_it_was_read_is_left_alone() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), "saved meanwhile").unwrap();
        let error = rewrite(file.path(), b"as read", b"mended").unwrap_err();
        assert!(error.to_string().contains("changed since"));
        assert_eq!(fs::read(file.path()).unwrap(), b"saved meanwhile");
    }

    #[test]
    fn refuses_a_read_only_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::set_permissions(file.path(), fs::Permissions::from_mode(0o444)).unwrap();
        assert!(write_atomically(file.path(), b"new").is_err());
        assert!(rewrite(file.path(), b"", b"new").is_err());
        assert_eq!(fs::read(file.path()).unwrap(), b"");
    }
}
