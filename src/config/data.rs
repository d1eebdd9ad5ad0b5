//! Reads the files that tests find in their working folder.

use walkdir::WalkDir;

use crate::prelude::*;

/// Each of `places` is a file, or a folder whose contents are meant.
pub fn read_data(places: &[PathBuf]) -> Result<DataFiles> {
    let mut data = DataFiles::new();
    for place in places {
        let base = if place.is_dir() { place } else { place.parent().unwrap_or(place) };
        for entry in WalkDir::new(place).follow_links(true) {
            let entry = entry.map_err(in_file(place))?;
            let inside = entry.path().strip_prefix(base).ok().and_then(Path::to_str);
            if let Some(name) = inside.and_then(RelPath::new).filter(|_| entry.path().is_file()) {
                data.insert(name, DataFile::new(read_file(entry.path())?));
            }
        }
    }
    Ok(data)
}
