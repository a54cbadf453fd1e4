//! An analysis of real code takes 100 MB, which glibc would keep for the rest of the service's life.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "both take only numbers, and glibc allows them on any thread at any time")]
unsafe extern "C" {
    safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
    safe fn mallopt(parameter: std::ffi::c_int, value: std::ffi::c_int) -> std::ffi::c_int;
}

/// Trimming does not reach the top of a thread's heap, whose limit otherwise rises with each large block.
pub fn keep_little() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const M_TRIM_THRESHOLD: std::ffi::c_int = -1;
        mallopt(M_TRIM_THRESHOLD, 128 << 10);
    }
}

/// Returns the free pages to the system.
pub fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    malloc_trim(0);
}
