//! `ninefold-js-glue WASM FOLDER` writes the JavaScript that calls a module.
//!
//! It stands in for the `wasm-bindgen` command, so that Cargo.lock keeps the tool at the version of the crate and
//! nothing has to be installed.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, wasm, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        bail!("usage: ninefold-js-glue WASM FOLDER");
    };
    Bindgen::new()
        .input_path(wasm)
        .out_name("core")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)
}
