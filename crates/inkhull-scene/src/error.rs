//! Why a model did not load, and what to do about it.

/// A model that could not be loaded. Its `Display` names the file and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot load {file:?}: {}", fault.cause)]
pub struct LoadError {
    pub(crate) file: String,
    pub(crate) fault: Fault,
    pub(crate) wanted: Vec<String>,
}

impl LoadError {
    /// What sort of failure this is.
    pub fn kind(&self) -> LoadErrorKind {
        self.fault.kind
    }

    /// What the user can do about it.
    pub fn help(&self) -> &str {
        self.fault.help
    }

    /// The side files to fetch before trying again. Empty unless the kind is [`LoadErrorKind::Pending`].
    pub fn wanted(&self) -> &[String] {
        &self.wanted
    }
}

/// The sorts of [`LoadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// The path names nothing, a folder, or a file that cannot be read.
    Unreadable,
    /// The file has nothing in it.
    Empty,
    /// The format, or a feature that the file requires, is not supported.
    Unsupported,
    /// The model needs this cargo feature, and the build lacks it.
    MissingFeature(&'static str),
    /// The file ends too early.
    Truncated,
    /// The file breaks the rules of its format.
    Invalid,
    /// The model has no triangles.
    NoFaces,
    /// The model is past one of the [limits](crate::limits).
    OverLimit,
    /// A side file that holds geometry is missing or refused.
    SideFile,
    /// Side files have yet to be fetched: see [`LoadError::wanted`].
    Pending,
}

/// A failure inside a reader, which does not know the file's name.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    kind: LoadErrorKind,
    cause: String,
    help: &'static str,
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

pub(crate) const GET_WHOLE_FILE: &str = "download, copy or export the whole file again";

impl Fault {
    #[cold]
    pub(crate) fn new(kind: LoadErrorKind, cause: impl AsRef<str>, help: &'static str) -> Self {
        Self { kind, cause: printable(cause.as_ref()), help }
    }

    pub(crate) fn invalid(cause: impl AsRef<str>) -> Self {
        Self::new(LoadErrorKind::Invalid, cause, "the file may be damaged or incomplete; export it again")
    }

    /// `place` completes "the file is truncated: it ends ...".
    pub(crate) fn truncated(place: impl AsRef<str>) -> Self {
        let cause = format!("the file is truncated: it ends {}", place.as_ref());
        Self::new(LoadErrorKind::Truncated, cause, GET_WHOLE_FILE)
    }

    pub(crate) fn unsupported(cause: impl AsRef<str>, help: &'static str) -> Self {
        Self::new(LoadErrorKind::Unsupported, cause, help)
    }

    pub(crate) fn missing_feature(feature: &'static str) -> Self {
        let cause = format!("it needs the feature {feature:?}, which this build lacks");
        Self::new(LoadErrorKind::MissingFeature(feature), cause, "use a build with that feature")
    }

    pub(crate) fn in_file(self, file: &str) -> LoadError {
        LoadError { file: file.to_owned(), fault: self, wanted: Vec::new() }
    }
}

/// Escapes control characters, which a library's message may have copied from the model.
pub(crate) fn printable(message: &str) -> String {
    let mut escaped = String::with_capacity(message.len());
    for character in message.chars() {
        if character.is_control() {
            escaped.extend(character.escape_debug());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Text from a model, made fit for a message: quoted, escaped and cut short.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    const MAX_BYTES: usize = 200;
    let text = text.as_ref();
    let shown = String::from_utf8_lossy(&text[..text.len().min(MAX_BYTES)]);
    format!("{shown:?}{}", if text.len() > MAX_BYTES { "..." } else { "" })
}
