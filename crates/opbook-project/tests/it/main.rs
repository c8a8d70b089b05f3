//! Projects on disk, from the configuration to the model.

mod companions;
mod config;
mod discovery;
mod file_system;
mod fixture;
mod library;
mod llvm;
mod model;
mod roots;
