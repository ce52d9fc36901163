//! What every call from C passes through: an aligned stack, and a wall that no panic crosses.

/// Defines functions for C to call. After a panic, they return zero.
///
/// The crate that uses it has a function `contain` at its root, which runs a closure and gives `None` if that panics.
#[macro_export]
#[allow(
    clippy::crate_in_macro_def,
    reason = "each library reports a panic in its own way"
)]
macro_rules! entries {
    ($(
        $(#[$meta:meta])*
        $vis:vis unsafe extern $abi:literal fn $name:ident($($argument:ident: $kind:ty),* $(,)?)
        $(-> $result:ty)? $body:block
    )*) => {$(
        #[cfg(not(all(target_arch = "x86", not(windows))))]
        $(#[$meta])*
        $vis unsafe extern $abi fn $name($($argument: $kind),*) $(-> $result)? {
            crate::contain(|| $body).unwrap_or_default()
        }

        // An i386 engine may keep its stack aligned to 4 bytes only, while rustc counts on 16. No
        // compiled code can mend that safely, so the arguments are pushed again on an aligned stack.
        #[cfg(all(target_arch = "x86", not(windows)))]
        $(#[$meta])*
        #[unsafe(naked)]
        $vis unsafe extern $abi fn $name($($argument: $kind),*) $(-> $result)? {
            core::arch::naked_asm!(
                ".cfi_startproc",
                "push ebp",
                ".cfi_def_cfa_offset 8",
                ".cfi_offset ebp, -8",
                "mov ebp, esp",
                ".cfi_def_cfa_register ebp",
                "mov ecx, {words}",
                "lea eax, [4 * ecx]",
                "sub esp, eax",
                "and esp, -16",
                "add esp, eax",
                "jecxz 3f",
                "2:",
                "push dword ptr [ebp + 4 * ecx + 4]",
                "dec ecx",
                "jnz 2b",
                "3:",
                "call {aligned}",
                "leave",
                ".cfi_def_cfa esp, 4",
                "ret",
                ".cfi_endproc",
                words = const 0 $(+ size_of::<$kind>().div_ceil(4))*,
                aligned = sym $name::aligned,
            )
        }

        #[cfg(all(target_arch = "x86", not(windows)))]
        #[allow(non_camel_case_types, reason = "a macro can make up no name of its own")]
        $vis enum $name {}

        #[cfg(all(target_arch = "x86", not(windows)))]
        impl $name {
            unsafe extern "C" fn aligned($($argument: $kind),*) $(-> $result)? {
                crate::contain(|| $body).unwrap_or_default()
            }
        }
    )*};
}
