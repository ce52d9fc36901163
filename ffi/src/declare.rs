//! Shorthand for the two shapes that the interface is made of: records and tables of functions.

/// C structures for which all zeros is a valid value.
macro_rules! records {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug)]
        pub struct $name {
            $($(#[$note])* pub $field: $kind,)*
        }

        impl $name {
            // SAFETY: records hold only numbers, raw pointers, optional functions and other records.
            pub const ZERO: Self = unsafe { core::mem::zeroed() };
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ZERO
            }
        }
    )*};
}

/// A C function pointer that may be null.
macro_rules! slot {
    ($($signature:tt)*) => { Option<unsafe extern "C" fn $($signature)*> };
}

/// A record that holds nothing but function pointers.
macro_rules! table {
    ($(#[$doc:meta])* struct $name:ident {
        $($(#[$note:meta])* $slot:ident $arguments:tt $(-> $result:ty)?;)*
    }) => {
        records! {
            $(#[$doc])*
            struct $name {
                $($(#[$note])* $slot: slot!($arguments $(-> $result)?),)*
            }
        }

        impl $name {
            /// The name of each slot, in order.
            pub const SLOTS: &[&str] = &[$(stringify!($slot)),*];
        }
    };
}
