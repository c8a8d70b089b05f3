//! Projects on disk, from the configuration to the model.

mod config;
mod discovery;
mod fixture;
mod library;
mod llvm;
mod model;
mod roots;
