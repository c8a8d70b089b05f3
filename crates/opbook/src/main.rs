fn main() -> std::process::ExitCode {
    opbook::main()
}
