//! Our JSON files, each of which starts by naming its format and version.

use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FileError, read, replace};

pub(crate) struct JsonFormat {
    /// The value of the field `format`, if it has one.
    pub(crate) name: Option<&'static str>,
    pub(crate) version: u64,
    /// What such a file is, for an error.
    pub(crate) what: &'static str,
}

#[derive(Serialize, Deserialize)]
struct Tagged<T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<String>,
    version: u64,
    #[serde(flatten)]
    content: T,
}

impl JsonFormat {
    /// `content`, after the fields `format` and `version`.
    pub(crate) fn tag(&self, content: impl Serialize) -> impl Serialize {
        Tagged {
            format: self.name.map(str::to_owned),
            version: self.version,
            content,
        }
    }

    /// Reads an object of this format, and refuses one of another or of a later version.
    pub(crate) fn parse<T: DeserializeOwned>(&self, text: &str) -> Result<T, String> {
        let foreign = format!("it is not {}", self.what);
        let Tagged {
            format,
            version,
            content: (),
        } = serde_json::from_str(text).map_err(|error| format!("{foreign}: {error}"))?;
        if format.as_deref() != self.name {
            return Err(foreign);
        }
        if version > self.version {
            return Err(format!(
                "it has format version {version}, which needs a newer inarow"
            ));
        }
        serde_json::from_str(text).map_err(|error| error.to_string())
    }

    /// Reads a whole file, if it exists.
    pub(crate) fn load<T: DeserializeOwned>(
        &self,
        path: &Path,
        limit_mib: usize,
    ) -> Result<Option<T>, FileError> {
        let content = match read(path, limit_mib) {
            Ok(bytes) => self.parse(&encoding_rs::UTF_8.decode(&bytes).0).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.to_string()),
        };
        content.map_err(|cause| FileError::at(path, cause))
    }

    pub(crate) fn save(&self, path: &Path, content: impl Serialize) -> Result<(), FileError> {
        let text = serde_json::to_string_pretty(&self.tag(content)).map_err(io::Error::from);
        let written = text.and_then(|text| replace(path, (text + "\n").as_bytes()));
        written.map_err(|error| FileError::at(path, error))
    }
}
