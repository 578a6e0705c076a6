//! Writes the JavaScript that loads a WebAssembly module. It stands in for the `wasm-bindgen` command, which is slow
//! to install and has to match the library's version.

use std::path::PathBuf;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: web-bindgen MODULE.wasm FOLDER") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("surefoot").web(true)?.typescript(true);
    bindgen.omit_default_module_path(true).remove_name_section(true).generate(folder)
}
