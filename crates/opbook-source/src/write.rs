//! Replacing files without ever leaving half of one.

use std::fs;
use std::io::{self, Write};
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
        Ok(metadata) if metadata.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Ok(metadata) => (path.canonicalize()?, Some(metadata.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => (path.to_owned(), None),
        Err(error) => return Err(error),
    };
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Opened by us, so that a new file gets the usual mode rather than a private one.
    let mut temporary = tempfile::Builder::new()
        .prefix(".opbook-")
        .make_in(folder.unwrap_or(Path::new(".")), |path| fs::File::create_new(path))?;
    write(temporary.as_file_mut())?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    temporary.persist(&target)?;
    Ok(())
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
    fn refuses_a_read_only_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::set_permissions(file.path(), fs::Permissions::from_mode(0o444)).unwrap();
        assert!(write_atomically(file.path(), b"new").is_err());
        assert_eq!(fs::read(file.path()).unwrap(), b"");
    }
}
