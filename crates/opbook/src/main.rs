use opbook_kernels::HugePageAllocator;

/// Many roots are loaded at once, so their arenas stay in small pages; files of weights do not.
#[global_allocator]
static ALLOCATOR: HugePageAllocator<{ 4 << 20 }> = HugePageAllocator;

fn main() -> std::process::ExitCode {
    opbook::main()
}
