//! The two kinds of enum on the wire.

/// A set of names in replies, which later releases may add to.
macro_rules! names {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $text)] $variant,)*
            /// A name from a newer server.
            #[serde(other, rename = "unknown")]
            Unknown,
        }

        impl $name {
            /// Every value that this release knows.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name on the wire.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                    Self::Unknown => "unknown",
                }
            }

            /// The value with this name, if this release knows it.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.as_str() == name)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }
    };
}

/// One of several structs in a request, chosen by a tag among its fields.
///
/// Serde's own reader of such enums copies the fields aside first, which loses the lenient integers and the path in
/// errors.
macro_rules! union {
    ($(#[$meta:meta])* $name:ident by $tag:tt {
        $($(#[$variant_meta:meta])* $variant:ident($body:ident) = $text:tt,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, utoipa::ToSchema)]
        #[serde(tag = $tag)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $text)] $variant($body),)*
        }

        $(impl From<$body> for $name {
            fn from(body: $body) -> Self {
                Self::$variant(body)
            }
        })*

        const _: () = {
            #[derive(serde::Deserialize)]
            pub enum Tag {
                $(#[serde(rename = $text)] $variant,)*
            }

            impl crate::json::Union for $name {
                const TAG: &[&str; 1] = &[$tag];
                type Tag = Tag;

                fn variant<'de, D: serde::Deserializer<'de>>(tag: Tag, fields: D) -> Result<Self, D::Error> {
                    match tag {
                        $(Tag::$variant => serde::Deserialize::deserialize(fields).map(Self::$variant),)*
                    }
                }
            }
        };

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                crate::json::union(deserializer)
            }
        }
    };
}
