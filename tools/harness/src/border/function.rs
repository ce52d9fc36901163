//! Treating the interface's many function types alike: to call one on a misaligned stack, to relay
//! one through Metamod, or to stand in for one that the harness leaves out.

use std::mem;

use racc_ffi::enginefuncs_t;

use super::{metamod, with_engine};

/// The index of a slot in a table.
macro_rules! slot_index {
    ($table:ty, $slot:ident) => {
        std::mem::offset_of!($table, $slot) / size_of::<usize>()
    };
}

/// A C function pointer.
///
/// # Safety
/// Zero is a valid result, and each argument and the result fit in a word.
pub unsafe trait Function: Copy {
    type Arguments: Copy;
    type Result: Copy + 'static;

    fn address(self) -> usize;

    /// # Safety
    /// That of the function.
    unsafe fn call(self, arguments: Self::Arguments) -> Self::Result;

    /// Calls with the stack `skew` bytes off alignment, where that can happen in a real server.
    ///
    /// # Safety
    /// That of the function.
    unsafe fn call_skewed(self, arguments: Self::Arguments, skew: usize) -> Self::Result;

    /// The function that sends calls to a slot through Metamod's hooks.
    fn relay<const TABLE: usize, const SLOT: usize>() -> Self;

    /// A function that reports a call to a slot of the engine's table as a fault.
    fn left_out<const SLOT: usize>() -> Self;

    fn zero() -> Self::Result {
        // SAFETY: the promise of the trait.
        unsafe { mem::zeroed() }
    }
}

macro_rules! functions {
    ($(($($argument:ident: $kind:ident),*))*) => {$(
        // SAFETY: only slots of the interface's tables are used, which pass numbers and pointers.
        unsafe impl<$($kind: Copy,)* R: Copy + 'static> Function for unsafe extern "C" fn($($kind),*) -> R {
            type Arguments = ($($kind,)*);
            type Result = R;

            fn address(self) -> usize {
                self as usize
            }

            unsafe fn call(self, ($($argument,)*): Self::Arguments) -> R {
                // SAFETY: the caller's promise.
                unsafe { self($($argument),*) }
            }

            unsafe fn call_skewed(self, arguments: Self::Arguments, skew: usize) -> R {
                #[cfg(target_arch = "x86")]
                if std::any::TypeId::of::<R>() != std::any::TypeId::of::<f32>() {
                    let ($($argument,)*) = arguments;
                    // SAFETY: the caller's promise. Any result but a float comes back in eax.
                    return unsafe {
                        mem::transmute_copy(&i386::call(self.address(), &[$(i386::word($argument)),*], skew))
                    };
                }
                debug_assert!(skew < 16);
                // SAFETY: the caller's promise.
                unsafe { self.call(arguments) }
            }

            fn relay<const TABLE: usize, const SLOT: usize>() -> Self {
                unsafe extern "C" fn relay<const TABLE: usize, const SLOT: usize, $($kind: Copy,)* R: Copy + 'static>(
                    $($argument: $kind),*
                ) -> R {
                    // SAFETY: this function sits in that very slot, and passes its arguments on.
                    unsafe {
                        metamod::relay::<unsafe extern "C" fn($($kind),*) -> R>(TABLE, SLOT, ($($argument,)*))
                    }
                }
                relay::<TABLE, SLOT, $($kind,)* R>
            }

            fn left_out<const SLOT: usize>() -> Self {
                extern "C" fn left_out<const SLOT: usize, $($kind: Copy,)* R: Copy + 'static>($(_: $kind),*) -> R {
                    let name = enginefuncs_t::SLOTS[SLOT];
                    with_engine(|engine| engine.fault(format!("{name}: the harness leaves it out")));
                    <unsafe extern "C" fn($($kind),*) -> R>::zero()
                }
                left_out::<SLOT, $($kind,)* R>
            }
        }
    )*};
}

functions! {
    ()
    (a: A)
    (a: A, b: B)
    (a: A, b: B, c: C)
    (a: A, b: B, c: C, d: D)
    (a: A, b: B, c: C, d: D, e: E)
    (a: A, b: B, c: C, d: D, e: E, f: F)
    (a: A, b: B, c: C, d: D, e: E, f: F, g: G)
    (a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H)
    (a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K)
    (a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L)
}

#[cfg(target_arch = "x86")]
mod i386 {
    /// An argument as it lies on the stack. The interface's narrow ones are all unsigned.
    pub fn word<T: Copy>(argument: T) -> usize {
        const { assert!(size_of::<T>() <= size_of::<usize>()) };
        let mut word = 0;
        // SAFETY: it fits, and is no more aligned than a word.
        unsafe { (&raw mut word).cast::<T>().write(argument) };
        word
    }

    /// # Safety
    /// `function` is cdecl, and `words` are its arguments.
    pub unsafe fn call(function: usize, words: &[usize], skew: usize) -> usize {
        // After the pushes, the stack must be `skew` below a multiple of 16.
        let padding = skew.wrapping_sub(size_of_val(words)) % 16;
        let result;
        // SAFETY: the caller's promise. The callee preserves edi, from which the stack is restored.
        unsafe {
            std::arch::asm!(
                "push edi",
                "mov edi, esp",
                "and esp, -16",
                "sub esp, [edi]",
                "jecxz 3f",
                "2: push dword ptr [edx + 4 * ecx - 4]",
                "loop 2b",
                "3: call eax",
                "lea esp, [edi + 4]",
                inout("eax") function => result,
                in("ecx") words.len(),
                in("edx") words.as_ptr(),
                inout("edi") padding => _,
                clobber_abi("C"),
            );
        }
        result
    }
}
