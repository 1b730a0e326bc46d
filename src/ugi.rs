//! Options as UGI's `setoption` spells them. The engine itself knows no wire format.

use crate::engine::{Error, OptionKind, OptionSpec, Options};

impl Options {
    /// How UGI writes a path that is not set.
    pub const NO_PATH: &str = "<empty>";

    /// Sets an option by its name and value in the protocol. Both ignore letter case, paths aside.
    ///
    /// ```
    /// let mut options = ninefold::engine::Options::default();
    /// options.set("multipv", "3")?;
    /// assert_eq!(options.multi_pv, 3);
    /// # Ok::<(), ninefold::engine::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such option, or it does not take the value.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let option = OptionSpec::find(name).ok_or_else(|| Error::UnknownOption(name.into()))?;
        let unset = option.kind == OptionKind::Path && value == Self::NO_PATH;
        option.set(self, if unset { "" } else { value })
    }
}
