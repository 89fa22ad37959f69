%YAML 1.2
---
# Written by "go test ./substrait/extension -run TestYAML -update".
# The functions are those of gqe's SQL, as docs/functions.md describes them. Where a return type is "any" or a decimal,
# the call's output type gives it.
urn: extension:io.gqe:gqe
types:
  - name: "hugeint"
    description: "A signed integer of 128 bits."
    structure: {value: string}
  - name: "u8"
    description: "An unsigned integer of 8 bits."
    structure: {value: string}
  - name: "u16"
    description: "An unsigned integer of 16 bits."
    structure: {value: string}
  - name: "u32"
    description: "An unsigned integer of 32 bits."
    structure: {value: string}
  - name: "u64"
    description: "An unsigned integer of 64 bits."
    structure: {value: string}
  - name: "json"
    description: "Valid JSON text."
    structure: {value: string}
  - name: "text"
    description: "A literal that string cannot hold, since it is not UTF-8."
    structure: {value: string}
  - name: "null"
    description: "The type of a NULL that nothing has given another."
    structure: {value: string}
  - name: "interval"
    description: "A literal too long for interval_compound: from the low end, 32 bits of months, 32 of days and 64 of microseconds."
    structure: {value: string}
type_variations:
  - parent: struct
    name: "named"
    description: "A struct whose members have names. A plan declares it with a colon and then each name in quotes."
    functions: INHERITS
scalar_functions:
  - name: "%"
    description: "Remainder of exact numbers. The divisor is known not to be zero."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "&"
    description: "Bitwise AND."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "*"
    description: "Product of numbers. An exact result that does not fit the output type is an error."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "+"
    description: "Sum of numbers, or of a date and days. An exact result that does not fit the output type is an error."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "-"
    description: "Difference of numbers or days. An exact result that does not fit the output type is an error."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "/"
    description: "Quotient as a float: `7 / 2` is 3.5, and `1 / 0` is infinity."
    impls:
      - {args: [{value: "fp32"}, {value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "interval_compound<6>"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "//"
    description: "Quotient of exact numbers, toward zero. The divisor is known not to be zero."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "<"
    description: "Less. NaN is above every other number, and strings compare by their bytes."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "<<"
    description: "Shifts left. Losing a bit is an error."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "<="
    description: "Less or equal."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "<>"
    description: "Not equal."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "<@"
    description: "Whether the second list has each element of the first, but for NULLs."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "="
    description: "Equal. NaN equals itself, and a month equals 30 days."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: ">"
    description: "Greater."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: ">="
    description: "Greater or equal."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: ">>"
    description: "Shifts right, keeping the sign."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "abs"
    description: "Absolute value."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "acos"
    description: "Inverse cosine."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "acosh"
    description: "Inverse hyperbolic cosine."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "add"
    description: "Sum. An exact result that does not fit its type is an error. A date takes a number of days."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "fp32"}, {value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "decimal<P2,S2>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "date"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "i32"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "interval_compound<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "date"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "precision_timestamp<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "precision_timestamp_tz<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "precision_time<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_time?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "precision_time?<6>"}
      - {args: [{value: "date"}, {value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "precision_time<6>"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "age"
    description: "The first moment less the second, in years, months, days and time. Given one, today's midnight less that."
    impls:
      - {args: [{value: "precision_timestamp<6>"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "precision_timestamp_tz<6>"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "ago"
    description: "`now()` less an interval."
    impls:
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
  - name: "and"
    description: "False if any argument is, else NULL if any is."
    impls:
      - {args: [{value: "any"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "array_length"
    description: "How many elements there are. `length` does the same. The dimension must be 1."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "list<any>"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "array_pop_back"
    description: "Without its last element."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "array_pop_front"
    description: "Without its first element."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "array_push_front"
    description: "The same as `list_prepend`, with the list first."
    impls:
      - {args: [{value: "list<any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "array_to_string"
    description: "The same as `list_string_agg`, but the empty string for an empty list."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "list<any>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "ascii"
    description: "The first character's code point, or 0."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "i32?"}
  - name: "asin"
    description: "Inverse sine."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "asinh"
    description: "Inverse hyperbolic sine."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "atan"
    description: "Inverse tangent."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "atan2"
    description: "The angle of the point (x, y), given y and x."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "atanh"
    description: "Inverse hyperbolic tangent."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "bar"
    description: "A bar as long as a value is far from a least to a most, in a width of 80 unless another is given."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "fp64"}, {value: "fp64"}, {value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "bin"
    description: "Bytes or a number in binary."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "binom"
    description: "The ways to choose so many of the first number of things."
    impls:
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "bit_count"
    description: "The number of bits that are set."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "i8?"}
  - name: "bit_length"
    description: "The number of bits."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "brief_text"
    description: "A float as text, with `NaN`, `0.00001` and `1e-7` where a cast gives `nan`, `1e-05` and `1e-07`. DuckDB has no such function."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "byte_slice"
    description: "The bytes from an offset, which counts from 0 or from -1 at the end, up to a length. DuckDB has no such function."
    impls:
      - {args: [{value: "binary"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "binary?"}
  - name: "bytes_contain"
    description: "Whether the second BLOB occurs in the first. DuckDB has no such function."
    impls:
      - {args: [{value: "binary"}, {value: "binary"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "can_cast_implicitly"
    description: "Whether the first argument's type takes the second's without a cast."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "cardinality"
    description: "How many entries a map has."
    impls:
      - {args: [{value: "map<any,any>"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "case"
    description: "The result after the first condition that holds, or else the last argument."
    impls:
      - {args: [{value: "any"}, {value: "any"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "cast_to_type"
    description: "The first argument, cast to the type of the second."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "cbrt"
    description: "Cube root."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "ceil"
    description: "Rounds up."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
  - name: "century"
    description: "The century; the 21st began in 2001."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "chr"
    description: "The character with a code point."
    impls:
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "clamp"
    description: "The first argument, or the second if it is below that, or else the third if it is above that. NULL and NaN are neither below nor above anything. DuckDB has no such function."
    impls:
      - {args: [{value: "any"}, {value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "coalesce"
    description: "The first argument that is not NULL."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "concat"
    description: "Joins values as text, leaving out NULLs."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "concat_ws"
    description: "Joins the other values, or the elements of lists, as text with the first between them, leaving out NULLs."
    impls:
      - {args: [{value: "string"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "contains"
    description: "Whether the second string occurs in the first."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "list<any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "map<any,any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "cos"
    description: "Cosine of radians."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "cosh"
    description: "Hyperbolic cosine."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "cot"
    description: "Cotangent of radians."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "current_database"
    description: "Always `'memory'`."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "current_date"
    description: "The day on which the statement started, in the session's zone."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "date?"}
  - name: "current_localtime"
    description: "The time of day of `localtimestamp`."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "precision_time?<6>"}
  - name: "current_localtimestamp"
    description: "`now()` on the clocks of the session's zone."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "current_schema"
    description: "Always `'main'`."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "current_user"
    description: "Always `'gqe'`."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "damerau_levenshtein"
    description: "As `levenshtein`, where swapping two neighbours is one edit."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "date"
    description: "The same as a cast to DATE."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "date?"}
  - name: "date_diff"
    description: "How many starts of a unit lie between two moments; for weeks, how many whole ones."
    impls:
      - {args: [{value: "string"}, {value: "date"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "string"}, {value: "precision_timestamp<6>"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "string"}, {value: "precision_time<6>"}, {value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "string"}, {value: "precision_timestamp_tz<6>"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "date_part"
    description: "The part that a word names, such as `'year'`; `extract(year FROM x)` is the same. A constant list of words gives a struct."
    impls:
      - {args: [{value: "string"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "string"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "string"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "string"}, {value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "string"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "list<any>"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "list<any>"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "list<any>"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "list<any>"}, {value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "list<any>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "date_sub"
    description: "How many whole units lie between two moments."
    impls:
      - {args: [{value: "string"}, {value: "date"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "string"}, {value: "precision_timestamp<6>"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "string"}, {value: "precision_time<6>"}, {value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "string"}, {value: "precision_timestamp_tz<6>"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "date_trunc"
    description: "The start of the unit that a word names, such as `'month'`."
    impls:
      - {args: [{value: "string"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "string"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "string"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "string"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "day"
    description: "The day of the month."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "dayname"
    description: "The day of the week, in English."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "dayofweek"
    description: "The day of the week, from 0 on Sunday."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "dayofyear"
    description: "The day of the year, from 1."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "days_in_month"
    description: "How many days the month has."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "decade"
    description: "The year divided by 10."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "decode"
    description: "The string that UTF-8 stands for. A bad byte is an error, or `?` given `'replace'`, or nothing given `'ignore'`."
    impls:
      - {args: [{value: "binary"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "binary"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "degrees"
    description: "Radians as degrees."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "divide"
    description: "Quotient, toward zero for integers. A zero divisor is an error."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "fp32"}, {value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "interval_compound<6>"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "encode"
    description: "A string's bytes in UTF-8."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "binary?"}
  - name: "ends_with"
    description: "Whether the first string ends with the second."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "epoch"
    description: "Seconds since 1970, or in an interval."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "epoch_ms"
    description: "As `epoch_us`, in milliseconds; or the timestamp that many after 1970."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "epoch_ns"
    description: "As `epoch_us`, in nanoseconds."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "epoch_us"
    description: "Microseconds since 1970, since midnight, or in an interval."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "era"
    description: "1 from the year 1 on, and 0 before."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "erf"
    description: "The error function. DuckDB has no such function."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "erfc"
    description: "One less `erf`, without rounding that. DuckDB has no such function."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "error"
    description: "Fails the query with a message, if a row reaches it. On the GPU only a constant message is shown."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "u!null?"}
  - name: "even"
    description: "Rounds away from zero to an even number."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "exp"
    description: "e to the power of the argument."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "factorial"
    description: "The product of the numbers from 1 to the argument, which must be from 0 to 33."
    impls:
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "fail"
    description: "Fails every row that reaches it, with this message."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "fdiv"
    description: "The quotient, rounded down."
    impls:
      - {args: [{value: "fp32"}, {value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "flatten"
    description: "Joins the lists in a list."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "floor"
    description: "Rounds down."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
  - name: "floored_quotient"
    description: "Quotient, rounded down, which wraps. It is NULL for a zero divisor. DuckDB has no such function."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "floored_remainder"
    description: "What `floored_quotient` leaves, which has the sign of the divisor. DuckDB has no such function."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "fmod"
    description: "What `fdiv` leaves, which has the sign of the divisor."
    impls:
      - {args: [{value: "fp32"}, {value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "format"
    description: "Text by a constant format with fields such as `{}`, `{:>8}`, `{:,.2f}` and `{1:#x}`."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "format_bytes"
    description: "A number of bytes in KiB, MiB and so on."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "formatreadabledecimalsize"
    description: "A number of bytes in kB, MB and so on."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "from_base"
    description: "The integer, of the last argument's type, that a sign and digits in a radix from 2 to 36 stand for; or NULL. DuckDB has no such function."
    impls:
      - {args: [{value: "string"}, {value: "i64"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "from_base64"
    description: "The bytes that base 64 stands for."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "binary?"}
  - name: "from_json"
    description: "A value of the type that a constant such as `'{\"a\": [\"INTEGER\"]}'` pictures, with NULL for what does not fit."
    impls:
      - {args: [{value: "u!json"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "from_json_strict"
    description: "As `from_json`, but what does not fit is an error."
    impls:
      - {args: [{value: "u!json"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "gamma"
    description: "The gamma function: the factorial of one less."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "gcd"
    description: "The greatest common divisor."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "generate_series"
    description: "The same as `range`, but with the stop included."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "i64"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "precision_timestamp<6>"}, {value: "precision_timestamp<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "precision_timestamp_tz<6>"}, {value: "precision_timestamp_tz<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "greatest"
    description: "The largest argument that is not NULL."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "hamming"
    description: "At how many bytes two strings of one length differ."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "hash"
    description: "A hash of the arguments, NULLs too. It is DuckDB's, but for intervals and nested values."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "hex"
    description: "Bytes or a number in hexadecimal."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "binary"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "hour"
    description: "The hour."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "if"
    description: "The second argument if the first holds, or else the third."
    impls:
      - {args: [{value: "any"}, {value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "ilike"
    description: "LIKE without regard to case."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "in"
    description: "Whether the first argument equals any other."
    impls:
      - {args: [{value: "any"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "in_time_zone"
    description: "Given a zone, and the name of a function or a type, that call or cast in that zone rather than the session's. Plans use it; DuckDB has no such function."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "interval_from_rank"
    description: "Undoes `interval_rank`."
    impls:
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "interval_length"
    description: "Microseconds, with 30 days to a month: what intervals compare by. DuckDB has no such function."
    impls:
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "interval_rank"
    description: "A number that orders intervals and keeps their fields, for min and max. DuckDB has no such function."
    impls:
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "is distinct from"
    description: "Not equal, where NULL equals NULL."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "is not distinct from"
    description: "Equal, where NULL equals NULL."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "is null"
    description: "Whether the argument is NULL."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "isfinite"
    description: "Whether the argument is neither infinite nor NaN."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "isinf"
    description: "Whether the argument is infinite."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "isnan"
    description: "Whether the argument is NaN."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "isodow"
    description: "The day of the week, from 1 on Monday."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "isoyear"
    description: "The year that the ISO week belongs to."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "jaccard"
    description: "The share of the bytes in either string that are in both."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "jaro_similarity"
    description: "Jaro's measure, from 0 to 1; or 0 if that is below a cutoff."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "jaro_winkler_similarity"
    description: "As `jaro_similarity`, with a reward for starting alike."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "json"
    description: "Without spaces or needless escapes."
    impls:
      - {args: [{value: "u!json"}], nullability: DECLARED_OUTPUT, return: "u!json?"}
  - name: "json_array"
    description: "An array of the arguments."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "u!json?"}
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "u!json?"}
  - name: "json_array_length"
    description: "The number of an array's elements, or 0 for any other value."
    impls:
      - {args: [{value: "u!json"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "u!json"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "u!json"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "json_contains"
    description: "Whether a value, or any within it, has all that the second has."
    impls:
      - {args: [{value: "u!json"}, {value: "u!json"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "json_exists"
    description: "Whether there is a value at a path."
    impls:
      - {args: [{value: "u!json"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "u!json"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "json_extract"
    description: "The value at a path or index, or a list for wildcards or several paths. Also written `->`."
    impls:
      - {args: [{value: "u!json"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "u!json?"}
      - {args: [{value: "u!json"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "u!json?"}
      - {args: [{value: "u!json"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "json_extract_string"
    description: "As `json_extract`, with a string's own text, and NULL for `null`."
    impls:
      - {args: [{value: "u!json"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "u!json"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "u!json"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "json_keys"
    description: "An object's keys, or none for any other value."
    impls:
      - {args: [{value: "u!json"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "u!json"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "u!json"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "json_merge_patch"
    description: "Applies patches in turn, as RFC 7396 has them. A NULL patch gives NULL, until the next."
    impls:
      - {args: [{value: "u!json"}, {value: "u!json"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "u!json?"}
  - name: "json_object"
    description: "An object of keys and values in turn."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "u!json?"}
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "u!json?"}
  - name: "json_pretty"
    description: "Over several lines, indented."
    impls:
      - {args: [{value: "u!json"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "json_structure"
    description: "The shape of a value, as `from_json` takes it."
    impls:
      - {args: [{value: "u!json"}], nullability: DECLARED_OUTPUT, return: "u!json?"}
  - name: "json_type"
    description: "The name of a value's type, such as `OBJECT` or `UBIGINT`."
    impls:
      - {args: [{value: "u!json"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "u!json"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "u!json"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "json_valid"
    description: "Whether a string is JSON."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "u!json"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "json_value"
    description: "As `json_extract`, but NULL for `null`, an array or an object."
    impls:
      - {args: [{value: "u!json"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "u!json"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "u!json"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "julian"
    description: "The Julian day, with the time as its fraction."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "lambda_parameter"
    description: "A lambda's element, or its place, in a plan. DuckDB has no such function."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "last_day"
    description: "The last day of the month."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "date?"}
  - name: "lcm"
    description: "The least common multiple."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "leading_zeros"
    description: "How many bits are above the highest that is set. DuckDB has no such function."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
  - name: "least"
    description: "The smallest argument that is not NULL."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "left"
    description: "The first n characters, or all but the last -n."
    impls:
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "left_grapheme"
    description: "As `left`, by graphemes."
    impls:
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "length"
    description: "The number of characters."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "length_grapheme"
    description: "The number of graphemes: what a reader sees as characters."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "levenshtein"
    description: "How many bytes must be added, removed or changed to make one string the other."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "lgamma"
    description: "The logarithm of the size of `gamma`."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "like"
    description: "`x LIKE pattern [ESCAPE c]`: `%` matches any characters, and `_` any one."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "list_any_value"
    description: "The first element that is not NULL."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_append"
    description: "With one more element at the end."
    impls:
      - {args: [{value: "list<any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_at_offset"
    description: "The element at a place from 0, found at once by `list_offsets`. DuckDB has no such function."
    impls:
      - {args: [{value: "list<any>"}, {value: "binary"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_avg"
    description: "The mean of the elements."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "list_bool_and"
    description: "Whether no element is false."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "list_bool_or"
    description: "Whether any element is true."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "list_concat"
    description: "Joins lists, leaving out those that are NULL. `concat` does the same; `||` is NULL if either is."
    impls:
      - {args: [{value: "list<any>"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_contains"
    description: "Whether any element equals a value. Also written `x IN l`."
    impls:
      - {args: [{value: "list<any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "list_cosine_distance"
    description: "One less that cosine."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
  - name: "list_cosine_similarity"
    description: "The cosine of the angle between two vectors."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
  - name: "list_count"
    description: "How many elements are not NULL."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "list_distance"
    description: "The distance between two points."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
  - name: "list_distinct"
    description: "Without repeats or NULLs, in no promised order."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_extract"
    description: "The element at a place from 1, or from the end if negative; NULL if there is none. Also written `l[i]`."
    impls:
      - {args: [{value: "list<any>"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "any"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_first"
    description: "The first element."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_first_occurrences"
    description: "Without repeats, in order. One NULL stays. DuckDB has no such function."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_grade_up"
    description: "The places of the elements, in the order of `list_sort`."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "list<any>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "list<any>"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_has_all"
    description: "Whether the first list has each element of the second, but for NULLs."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "list_has_any"
    description: "Whether two lists share an element other than NULL."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "list_inner_product"
    description: "The dot product of two lists of one length."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
  - name: "list_intersect"
    description: "Once each, in no promised order, the elements other than NULL that two lists share."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_last"
    description: "The last element."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_max"
    description: "The greatest element."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_min"
    description: "The least element."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_negative_inner_product"
    description: "The dot product, negated."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
  - name: "list_offsets"
    description: "Where each element starts, for `list_at_offset`. DuckDB has no such function."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "binary?"}
  - name: "list_position"
    description: "Where a value, even NULL, first is, from 1; or NULL."
    impls:
      - {args: [{value: "list<any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "i32?"}
  - name: "list_prepend"
    description: "With one more element at the start."
    impls:
      - {args: [{value: "any"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_resize"
    description: "Cut to a length, or filled out with a value or with NULLs."
    impls:
      - {args: [{value: "list<any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "list<any>"}, {value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_reverse"
    description: "The elements in the opposite order."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_reverse_sort"
    description: "In descending order, with `'NULLS LAST'` or `'NULLS FIRST'`."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "list<any>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_select"
    description: "The elements at some places, from 1; NULL where there is none."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_slice"
    description: "The elements or characters from one place to another, both included, and perhaps in steps. Also written `l[a:b]` and `l[a:b:step]`."
    impls:
      - {args: [{value: "list<any>"}, {value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "string"}, {value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "list<any>"}, {value: "any"}, {value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_sort"
    description: "In order: `'ASC'` or `'DESC'`, and then `'NULLS LAST'` or `'NULLS FIRST'`."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "list<any>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "list<any>"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_statistic"
    description: "What `list_mode` and its kin, and those aggregates over a moving frame, become in a plan. DuckDB has no such function."
    impls:
      - {args: [{value: "list<any>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_string_agg"
    description: "The elements that are not NULL as text, with commas or a separator between them."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "list<any>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "list_sum"
    description: "The sum of the elements."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_swap_remove"
    description: "`list_first_occurrences` without each element of a second list, whose place the last element takes. DuckDB has no such function."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_unique"
    description: "How many different elements there are, but for NULL."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "list_value"
    description: "A list of the arguments, also written `[a, b]`."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list_where"
    description: "The elements at the places where a second list has true."
    impls:
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "list_zip"
    description: "A struct of each list's first element, then of each one's second, and so on to the end of the longest; or of the shortest, if a last argument is true."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "ln"
    description: "Natural logarithm."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "log"
    description: "Logarithm to base 10, or of the second argument to the base of the first."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "log10"
    description: "Logarithm to base 10."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "log1p"
    description: "The natural logarithm of one more, without rounding the sum. DuckDB has no such function."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "log2"
    description: "Logarithm to base 2."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "lower"
    description: "In lower case, one character for one."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "lpad"
    description: "Cuts a string to a width, or fills it out at the start."
    impls:
      - {args: [{value: "string"}, {value: "i32"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "ltrim"
    description: "Removes spaces, or any of the given characters, from the start."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "make_date"
    description: "The date of a year, month and day, which may be in a struct; or a number of days after 1970-01-01."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "date?"}
  - name: "make_time"
    description: "The time of an hour, minute and second."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "precision_time?<6>"}
  - name: "make_timestamp"
    description: "The timestamp of a year, month, day, hour, minute and second, or of microseconds after 1970."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "make_timestamp_ms"
    description: "The timestamp so many milliseconds after 1970."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "make_timestamp_ns"
    description: "The timestamp so many nanoseconds after 1970, to the microsecond."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "make_timestamptz"
    description: "As `make_timestamp`, in a zone or the session's. A field that is too large carries into the next."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "fp64"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
  - name: "map"
    description: "A map from a list of keys, which must be distinct and not NULL, and one of values. Also written `MAP {k: v}`."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "map?<any,any>"}
      - {args: [{value: "list<any>"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "map?<any,any>"}
  - name: "map_concat"
    description: "Joins maps, leaving out those that are NULL. A key keeps its first place and takes its last value."
    impls:
      - {args: [{value: "map<any,any>"}, {value: "map<any,any>"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "map?<any,any>"}
  - name: "map_contains"
    description: "Whether a map has a key. Also written `k IN m`."
    impls:
      - {args: [{value: "map<any,any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "map_contains_entry"
    description: "Whether a map has a key with a value."
    impls:
      - {args: [{value: "map<any,any>"}, {value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "map_contains_value"
    description: "Whether a map has a value."
    impls:
      - {args: [{value: "map<any,any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "map_elements"
    description: "What `list_transform` becomes in a plan. DuckDB has no such function."
    impls:
      - {args: [{value: "list<any>"}, {value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "map_entries"
    description: "A map's entries, as a list of structs with a `key` and a `value`."
    impls:
      - {args: [{value: "map<any,any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "map_extract"
    description: "A list of the value for a key, or an empty list."
    impls:
      - {args: [{value: "map<any,any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "map_extract_value"
    description: "The value for a key, or NULL. Also written `m[k]`."
    impls:
      - {args: [{value: "map<any,any>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "map_from_entries"
    description: "A map from a list of structs, each a key and a value."
    impls:
      - {args: [{value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "map?<any,any>"}
  - name: "map_keys"
    description: "A list of a map's keys."
    impls:
      - {args: [{value: "map<any,any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "map_values"
    description: "A list of a map's values."
    impls:
      - {args: [{value: "map<any,any>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "md5"
    description: "The MD5 digest, in hexadecimal."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "binary"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "md5_number_lower"
    description: "The last 8 bytes of the MD5 digest, as a number."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "binary"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "md5_number_upper"
    description: "The first 8 bytes of the MD5 digest, as a number."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "binary"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "microsecond"
    description: "The seconds, as microseconds."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "millennium"
    description: "The millennium; the third began in 2001."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "millisecond"
    description: "The seconds, as whole milliseconds."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "minute"
    description: "The minute."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "mod"
    description: "Remainder, with the sign of the dividend. An exact zero divisor is an error."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "fp32"}, {value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "decimal<P2,S2>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
  - name: "month"
    description: "The month, from 1 to 12."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "monthname"
    description: "The month, in English."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "multiply"
    description: "Product. The scales of decimals add up."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "fp32"}, {value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "decimal<P2,S2>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "interval_compound<6>"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "i64"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "fp64"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "multiply_add"
    description: "a × b + c, rounded once, as quantiles need. DuckDB has no such function."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "nanosecond"
    description: "The seconds, as nanoseconds."
    impls:
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "nearest_float"
    description: "The value of the second argument's float type that is nearest to a number, or else infinity. DuckDB has no such function."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "nextafter"
    description: "The float next to the first argument, on the side of the second."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "fp32"}, {value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
  - name: "nfc_normalize"
    description: "In Unicode's composed normal form."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "normal_form"
    description: "In one of Unicode's normal forms: `'nfc'`, `'nfd'`, `'nfkc'` or `'nfkd'`. DuckDB has no such function."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "normalized_interval"
    description: "The same length, with a time under a day and under 30 days, neither negative."
    impls:
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "not"
    description: "The opposite."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "not_ilike_escape"
    description: "NOT ILIKE, with an escape character."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "not_like_escape"
    description: "NOT LIKE, with an escape character."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "now"
    description: "When the statement started."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
  - name: "nullif"
    description: "NULL if the arguments are equal, or else the first."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "octet_length"
    description: "The number of bytes."
    impls:
      - {args: [{value: "binary"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "or"
    description: "True if any argument is, else NULL if any is."
    impls:
      - {args: [{value: "any"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "overlay"
    description: "Puts the second string in place of the characters from a position: as many as it has, or so many."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "parse_dirname"
    description: "The first folder in a path."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "parse_dirpath"
    description: "A path up to its last separator."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "parse_filename"
    description: "The last part of a path, without its extension if that is asked."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "boolean"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "boolean"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "parse_path"
    description: "The folders and the file in a path. The separator is `'system'` or `'forward_slash'` for `/`, `'backslash'`, or by default either."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "pi"
    description: "The number π."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "plain_cast"
    description: "A number or string in the second argument's type: toward zero for an integer, and half to even for a decimal. A string may have no spaces or underscores, and for an integer only a sign and digits. What does not fit or cannot be read is NULL, or an error if a constant message is given. DuckDB has no such function."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "any"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "pow"
    description: "The first argument to the power of the second."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "printf"
    description: "Text by a constant format with fields such as `%s`, `%05d`, `%,.2f` and `%2$x`."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "quarter"
    description: "The quarter, from 1 to 4."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "radians"
    description: "Degrees as radians."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "random"
    description: "A number from 0 up to but not including 1, fresh for each row."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "random_bits"
    description: "64 random bits for each row. Calls with the same constant give a row the same bits."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "range"
    description: "The values from a start, or 0, to just before a stop, in steps."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "i64"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "precision_timestamp<6>"}, {value: "precision_timestamp<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "precision_timestamp_tz<6>"}, {value: "precision_timestamp_tz<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "recase"
    description: "With the first letter of each word in one case and the rest in another: `'lower'`, `'upper'` or `'title'`. `ß` becomes `SS`, and a sigma that ends a word `ς`. DuckDB has no such function."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "regexp_count"
    description: "The number of matches, but for empty ones that touch the one before. DuckDB has no such function."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "regexp_escape"
    description: "A pattern that matches just this string."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "regexp_extract"
    description: "The first match or its group, or else the empty string. Given a constant list of names, a struct of the groups."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "i32"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "list<any>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "regexp_extract_all"
    description: "Every match, or a group of each."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "string"}, {value: "string"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "string"}, {value: "string"}, {value: "i32"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "regexp_full_match"
    description: "Whether all of a string matches. Also written `s SIMILAR TO pattern`."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "regexp_group"
    description: "A constant group of the first match; or NULL if there is none, or the group took no part. DuckDB has no such function."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "i32"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "regexp_matches"
    description: "Whether any part of a string matches. Also written `s ~ pattern`."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "regexp_offset"
    description: "How many bytes come before a constant group of the first match; or NULL. DuckDB has no such function."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "i32"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "regexp_pieces"
    description: "Given `'matches'`, those that `regexp_count` counts; `'between'`, the text around them; `'all'`, both in turn; or `'through'`, the text up to the end of each and any that is left. DuckDB has no such function."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "regexp_replace"
    description: "Replaces the first match, or with the option `g` each. `\\0` stands for it, and `\\1` to `\\9` for its groups."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "regexp_split_to_array"
    description: "The pieces between matches."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "regexp_substitute"
    description: "Replaces so many matches, or all if that is negative. `$1` or `${1}` stands for a group up to the 15th, `$$` for a dollar, and any other name after one for nothing. DuckDB has no such function."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}, {value: "i64"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "repeat"
    description: "A string n times."
    impls:
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "binary"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "binary?"}
      - {args: [{value: "list<any>"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "replace"
    description: "Replaces each occurrence of the second string with the third."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "retype"
    description: "The integer that holds its argument, as the output type. One that does not fit is an error."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "reverse"
    description: "Backwards, keeping combining marks, joined emoji and flags together."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "right"
    description: "The last n characters, or all but the first -n."
    impls:
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "right_grapheme"
    description: "As `right`, by graphemes."
    impls:
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "round"
    description: "Rounds half away from zero, at a number of places that for a decimal must be a literal."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "i8"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "fp32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
  - name: "round_even"
    description: "As `round`, but a half goes to the even digit."
    impls:
      - {args: [{value: "i8"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "fp32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
  - name: "round_significant"
    description: "Rounds half away from zero to so many digits, and at least one. DuckDB has no such function."
    impls:
      - {args: [{value: "fp64"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "rounded_product"
    description: "Product, rounded half to even at a constant scale. DuckDB has no such function."
    impls:
      - {args: [{value: "decimal<P1,S1>"}, {value: "decimal<P2,S2>"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
  - name: "rounded_quotient"
    description: "Quotient, rounded half to even at a constant scale. A zero divisor is an error. DuckDB has no such function."
    impls:
      - {args: [{value: "decimal<P1,S1>"}, {value: "decimal<P2,S2>"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
  - name: "row"
    description: "A struct whose members have no names, also written `(a, b)`. `struct_pack(a := 1)` and `{'a': 1}` name them."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "rpad"
    description: "Cuts a string to a width, or fills it out at the end."
    impls:
      - {args: [{value: "string"}, {value: "i32"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "rtrim"
    description: "Removes spaces, or any of the given characters, from the end."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "second"
    description: "The whole seconds."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "sha1"
    description: "The SHA-1 digest, in hexadecimal."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "binary"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "sha256"
    description: "The SHA-256 digest, in hexadecimal."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "binary"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "sign"
    description: "-1, 0 or 1. It is 0 for NaN."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "i8?"}
  - name: "signbit"
    description: "Whether the sign is a minus, as that of -0.0 is."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "sin"
    description: "Sine of radians."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "sinh"
    description: "Hyperbolic sine."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "split_part"
    description: "A piece between separators, counted from 1, or from -1 at the end; or the empty string."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "sqrt"
    description: "Square root."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "starts_with"
    description: "Whether the first string starts with the second."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "strftime"
    description: "Text by a constant [format](../time.md#formats)."
    impls:
      - {args: [{value: "date"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "precision_timestamp<6>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "precision_timestamp_tz<6>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "string_split"
    description: "The pieces between separators; with an empty one, the characters."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "strip_accents"
    description: "Without accents and other combining marks."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "strlen"
    description: "The number of bytes."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "strpos"
    description: "Where the second string first occurs in the first, from 1; or 0."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "strptime"
    description: "Reads a timestamp by a constant [format](../time.md#formats), or by the first of a list that fits. With `%z` or `%Z` it has a time zone."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "string"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "struct_concat"
    description: "A struct with the members of all."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "struct_contains"
    description: "Whether any member equals a value."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "struct_extract"
    description: "The member with a constant name or place. Also written `s.name` and `s['name']`."
    impls:
      - {args: [{value: "any"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "struct_extract_at"
    description: "The member at a constant place, from 1."
    impls:
      - {args: [{value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "struct_insert"
    description: "With more members, each written `name := value`."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "struct_keys"
    description: "The names of the members."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "struct_position"
    description: "The place of the first member that has a value, or NULL."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "i32?"}
  - name: "struct_update"
    description: "With other values for some members, or more members, each written `name := value`."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "struct_values"
    description: "The members without their names."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "substring"
    description: "The characters from a position, which counts from 1 or from -1 at the end, up to a length."
    impls:
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "substring_grapheme"
    description: "As `substring`, by graphemes."
    impls:
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "subtract"
    description: "Difference, or negation. Two dates differ by a number of days."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "fp32"}, {value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "decimal<P2,S2>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "date"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "date"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "date"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "precision_timestamp<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "precision_timestamp_tz<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "precision_timestamp_tz<6>"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "precision_time<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_time?<6>"}
  - name: "tan"
    description: "Tangent of radians."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "tanh"
    description: "Hyperbolic tangent."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "ticks_date"
    description: "The date, given the ticks in a day. It is NULL outside the years -262143 to 262142."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "date?"}
  - name: "ticks_format"
    description: "Text by a format of Rust's chrono, in which directives such as `%F` must be spelled out."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "binary"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "ticks_instant"
    description: "When a zone's clocks show a time. If they show it twice, 0 fails, 1 takes the earlier, 2 the later and 3 NULL. If they skip it, false fails and true takes NULL."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "binary"}, {value: "i64"}, {value: "boolean"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "ticks_offset"
    description: "The ticks that a zone is ahead of UTC at an instant."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "binary"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "ticks_parse"
    description: "Reads a text by the first that fits of such formats with `%|` between them, given a mode and the ticks in a second; or NULL. The mode is 0 for a date, 1 for a time, 2 for both, and 3 for both and an offset. Add 4 to let fields of full width stand without a whole date, and 8 to search within the text."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "ticks_period"
    description: "The months (0), weeks (1), days (2) or nanoseconds (3) of a period such as `-1y2d3h`; NULL for other text."
    impls:
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "ticks_saving"
    description: "The part of `ticks_offset` that is daylight saving."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "binary"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "ticks_shift"
    description: "Moves the clocks by months, then weeks, then days. A month that is too short gives its last day."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "binary"}, {value: "i64"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "ticks_truncate"
    description: "Takes the clocks back to a multiple of some months, of weeks and of ticks, leaving out those that are 0. They count from 1970, and weeks from its first Monday."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "binary"}, {value: "i64"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "ticks_wall"
    description: "What a zone's clocks show at an instant."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "binary"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "ticks_whole"
    description: "The whole units of a constant size in some ticks, rounded down."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "ticks_within"
    description: "The ticks that `ticks_whole` leaves over, which are never negative."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "time_bucket"
    description: "The start of the bucket of a width that a moment is in. A third argument shifts the buckets, names a moment at which one starts, or names their zone, which is otherwise UTC."
    impls:
      - {args: [{value: "interval_compound<6>"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "precision_time?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "date"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_timestamp<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_timestamp_tz<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_time<6>"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "precision_time?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "date"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_timestamp<6>"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_timestamp_tz<6>"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_time<6>"}, {value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "precision_time?<6>"}
      - {args: [{value: "interval_compound<6>"}, {value: "precision_timestamp_tz<6>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
  - name: "timezone"
    description: "The seconds that the session's zone is ahead of UTC. Given a zone first, as by `x AT TIME ZONE zone`: what its clocks show at an instant, or the instant at which they show a timestamp."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "string"}, {value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "string"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
  - name: "timezone_hour"
    description: "The hours of the session's offset."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "timezone_minute"
    description: "The minutes of the session's offset."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "to_base"
    description: "A number in a radix from 2 to 36, with at least so many digits."
    impls:
      - {args: [{value: "i64"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "i64"}, {value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "to_base64"
    description: "Bytes in base 64."
    impls:
      - {args: [{value: "binary"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "to_centuries"
    description: "So many centuries, as `INTERVAL (n) CENTURY` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_days"
    description: "So many days, as `INTERVAL (n) DAY` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_decades"
    description: "So many decades, as `INTERVAL (n) DECADE` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_hours"
    description: "So many hours, as `INTERVAL (n) HOUR` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_json"
    description: "A value as JSON. A VARCHAR becomes a JSON string, where a cast would read it."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "u!json?"}
  - name: "to_microseconds"
    description: "So many microseconds, as `INTERVAL (n) MICROSECOND` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_millennia"
    description: "So many millennia, as `INTERVAL (n) MILLENNIUM` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_milliseconds"
    description: "So many milliseconds, as `INTERVAL (n) MILLISECOND` gives."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_minutes"
    description: "So many minutes, as `INTERVAL (n) MINUTE` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_months"
    description: "So many months, as `INTERVAL (n) MONTH` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_quarters"
    description: "So many quarters, as `INTERVAL (n) QUARTER` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_seconds"
    description: "So many seconds, as `INTERVAL (n) SECOND` gives."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_timestamp"
    description: "The instant so many seconds after 1970."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
  - name: "to_weeks"
    description: "So many weeks, as `INTERVAL (n) WEEK` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_years"
    description: "So many years, as `INTERVAL (n) YEAR` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "trailing_zeros"
    description: "How many bits are below the lowest that is set. DuckDB has no such function."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
  - name: "translate"
    description: "Replaces each character of the second string with the one at its place in the third, or with none."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "trim"
    description: "Removes spaces, or any of the given characters, from both ends."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "trunc"
    description: "Rounds toward zero, at a number of places that for a decimal must be a literal."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "i8"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "fp32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
  - name: "try"
    description: "The argument, or NULL where computing it would be an error."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "try_strptime"
    description: "As `strptime`, but NULL for text that cannot be read."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "string"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "typeof"
    description: "The name of the argument's type."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "unbin"
    description: "The bytes that binary digits stand for."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "binary?"}
  - name: "unhex"
    description: "The bytes that hexadecimal digits stand for."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "binary?"}
  - name: "unicode"
    description: "The first character's code point, or -1."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "i32?"}
  - name: "unscaled_value"
    description: "A decimal without its point: 1.25 gives 125. DuckDB has no such function."
    impls:
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "upper"
    description: "In upper case, one character for one."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "url_decode"
    description: "Undoes `%XX`. A `+` stays."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "url_encode"
    description: "Writes each byte but letters, digits and `_-~.` as `%XX`."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "uuid"
    description: "A random UUID of version 4, fresh for each row. It is not fit to be a secret."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "uuid?"}
  - name: "uuid_extract_timestamp"
    description: "When a UUID of version 7 was made."
    impls:
      - {args: [{value: "uuid"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
  - name: "uuid_extract_version"
    description: "The version of a UUID."
    impls:
      - {args: [{value: "uuid"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
  - name: "uuid_from_bits"
    description: "The UUID of a version that has these high and low bits. DuckDB has no such function."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "uuid?"}
  - name: "uuidv7"
    description: "A random UUID of version 7, which has the time at which the statement started."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "uuid?"}
  - name: "week"
    description: "The ISO week."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "wrapping_abs"
    description: "Absolute value, but a type's least value stays as it is. DuckDB has no such function."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "wrapping_add"
    description: "Sum, of which the type keeps the low bits. DuckDB has no such function."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "wrapping_cast"
    description: "The low bits of an integer, in the integer type of the second argument. DuckDB has no such function."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "wrapping_multiply"
    description: "Product, of which the type keeps the low bits. DuckDB has no such function."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "wrapping_pow"
    description: "Power, of which the type keeps the low bits. DuckDB has no such function."
    impls:
      - {args: [{value: "i8"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!u8"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "wrapping_subtract"
    description: "Difference, of which the type keeps the low bits. DuckDB has no such function."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "xor"
    description: "Bitwise exclusive OR."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "year"
    description: "The year."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "yearweek"
    description: "The ISO year times 100, plus the ISO week."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "|"
    description: "Bitwise OR."
    impls:
      - {args: [{value: "i8"}, {value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}, {value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}, {value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}, {value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}, {value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}, {value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "||"
    description: "Joins two BLOBs, or else two values as text. NULL if either is."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "~"
    description: "Bitwise NOT."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "~~~"
    description: "`s GLOB pattern`: `*` matches any bytes, `?` any one, and `[a-c]` or `[!a-c]` one of a set."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
aggregate_functions:
  - name: "any_value"
    description: "The first value that is not NULL."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "approx_count_distinct"
    description: "`count(DISTINCT x)`. It is not approximate."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "approx_quantile"
    description: "A quantile that takes each value to lie in the middle of its share. It is not approximate."
    impls:
      - {args: [{value: "i16"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i32"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i64"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "u!hugeint"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "fp64"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "date"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "precision_timestamp<6>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "precision_timestamp_tz<6>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "precision_time<6>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "approx_top_k"
    description: "So many of the commonest values, commonest first. It is not approximate."
    impls:
      - {args: [{value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "arg_max"
    description: "The first argument where the second is largest, over the rows that have both. With a constant n, a list from the n such rows."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "arg_max_null"
    description: "As `arg_max`, but the first argument may be NULL."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "arg_max_nulls_last"
    description: "As `arg_max`, but both may be NULL."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "arg_min"
    description: "The first argument where the second is smallest, over the rows that have both. With a constant n, a list from the n such rows."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "arg_min_null"
    description: "As `arg_min`, but the first argument may be NULL."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "arg_min_nulls_last"
    description: "As `arg_min`, but both may be NULL."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "avg"
    description: "The mean. Integers and decimals are summed exactly, then divided once."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "precision_time?<6>"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "bit_and"
    description: "The bits that every value has."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "bit_or"
    description: "The bits that any value has."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "bit_xor"
    description: "The bits that an odd number of values have."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
  - name: "bool_and"
    description: "Whether every value is true."
    impls:
      - {args: [{value: "boolean"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "bool_or"
    description: "Whether any value is true."
    impls:
      - {args: [{value: "boolean"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "corr"
    description: "The correlation coefficient. NaN if either argument is constant."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "count"
    description: "The number of rows, or of those where the argument is not NULL."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "count_if"
    description: "The number of true values. NULL if there are no values."
    impls:
      - {args: [{value: "boolean"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "covar_pop"
    description: "The covariance of a population."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "covar_samp"
    description: "The covariance of a sample."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "direct_product"
    description: "The product, by multiplying. That of integers wraps at 64 bits. DuckDB has no such function."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "entropy"
    description: "The Shannon entropy of the values, in bits."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "favg"
    description: "`avg` of DOUBLEs, without DuckDB's compensation for rounding."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "first"
    description: "The value in the first row, even if NULL."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "fsum"
    description: "`sum` of DOUBLEs, without DuckDB's compensation for rounding."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "geomean"
    description: "The geometric mean."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "histogram"
    description: "A map from each value to how often it comes."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "map?<any,any>"}
      - {args: [{value: "any"}, {value: "list<any>"}], nullability: DECLARED_OUTPUT, return: "map?<any,any>"}
  - name: "json_group_array"
    description: "The values as a JSON array."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "u!json?"}
  - name: "json_group_object"
    description: "The keys, which must not be NULL, and values as a JSON object."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "u!json?"}
  - name: "kurtosis"
    description: "The excess kurtosis of a sample."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "kurtosis_pop"
    description: "The excess kurtosis of a population."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "last"
    description: "The value in the last row, even if NULL."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "list"
    description: "The values, NULLs too, as a list. NULL if there are no rows."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "mad"
    description: "The median distance from the median."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "max"
    description: "The largest value, or a list of the n largest."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "median"
    description: "`quantile_cont` at 0.5, or `quantile_disc` for a type with nothing between its values."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "min"
    description: "The smallest value, or a list of the n smallest."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "list?<any>"}
  - name: "mode"
    description: "The commonest value: of several, the one that comes first."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "product"
    description: "The product, by way of logarithms: even that of whole numbers may not be whole."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "quantile_cont"
    description: "The value at a constant fraction of the way from the least to the greatest, between two neighbours if need be. A list of fractions gives a list, and a negative one counts from the greatest."
    impls:
      - {args: [{value: "i8"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i16"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i32"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i64"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "u!hugeint"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "u!u8"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "u!u16"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "u!u32"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "u!u64"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "fp32"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "fp64"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "date"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "precision_timestamp<6>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "precision_timestamp_tz<6>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "precision_time<6>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "quantile_disc"
    description: "As `quantile_cont`, but the least value that has that fraction at or below it."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "regr_avgx"
    description: "The mean of x, over the rows that have both."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "regr_avgy"
    description: "The mean of y, over the rows that have both."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "regr_count"
    description: "The number of rows that have both."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
  - name: "regr_intercept"
    description: "Where the least-squares line has x = 0. NULL if the slope is NaN."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "regr_r2"
    description: "The square of `corr`. NULL if x is constant, and otherwise 1 if y is."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "regr_slope"
    description: "The slope of the least-squares line of y on x. Like all `regr_` functions it takes (y, x)."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "regr_sxx"
    description: "The sum of the squares of x's distances from its mean."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "regr_sxy"
    description: "The sum of the products of the two distances."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "regr_syy"
    description: "The same for y."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "reservoir_quantile"
    description: "The lower of the values that `quantile_cont` lies between. It uses every row, whatever size of sample is given."
    impls:
      - {args: [{value: "i8"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "fp32"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i16"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i32"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i64"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "u!hugeint"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "fp64"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i8"}, {value: "any"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "fp32"}, {value: "any"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i16"}, {value: "any"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i32"}, {value: "any"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "i64"}, {value: "any"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "u!hugeint"}, {value: "any"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "decimal<P1,S1>"}, {value: "any"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "fp64"}, {value: "any"}, {value: "i32"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "sem"
    description: "The standard error of the mean, from `stddev_pop`."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "skewness"
    description: "The skewness of a sample."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "stddev_pop"
    description: "The square root of `var_pop`."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "stddev_samp"
    description: "The square root of `var_samp`."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "string_agg"
    description: "The values as text, with a constant or else a comma between them."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "any"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "sum"
    description: "The sum, which is exact for integers and decimals. NULL if there are no values."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "boolean"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "var_pop"
    description: "The variance of a population."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "var_samp"
    description: "The variance of a sample. NULL for fewer than two values."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "weighted_avg"
    description: "The mean of the first argument, weighted by the second."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
window_functions:
  - name: "cume_dist"
    description: "The share of the partition's rows that are before the row, or its peers."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "decayed_sum"
    description: "The first argument, plus the second times the result of the row before. The second must not be negative, and a row with a NULL changes nothing. An infinite result stays so. DuckDB has no such function."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "dense_rank"
    description: "The number of the row's set of peers, from 1."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "fill"
    description: "The value, or in place of a NULL one on the line through the nearest two, by the one ORDER BY term."
    impls:
      - {args: [{value: "i8"}], nullability: DECLARED_OUTPUT, return: "i8?"}
      - {args: [{value: "i16"}], nullability: DECLARED_OUTPUT, return: "i16?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "i32?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
      - {args: [{value: "u!u8"}], nullability: DECLARED_OUTPUT, return: "u!u8?"}
      - {args: [{value: "u!u16"}], nullability: DECLARED_OUTPUT, return: "u!u16?"}
      - {args: [{value: "u!u32"}], nullability: DECLARED_OUTPUT, return: "u!u32?"}
      - {args: [{value: "u!u64"}], nullability: DECLARED_OUTPUT, return: "u!u64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "precision_timestamp_tz<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp_tz?<6>"}
      - {args: [{value: "precision_time<6>"}], nullability: DECLARED_OUTPUT, return: "precision_time?<6>"}
  - name: "first_value"
    description: "The value in the frame's first row."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "lag"
    description: "The value so many rows earlier, or 1 if not given. Where there is no such row, the third argument or NULL."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "i64"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "last_value"
    description: "The value in the frame's last row."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "lead"
    description: "As `lag`, but later."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "any"}, {value: "i64"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "nth_value"
    description: "The value in the frame's row of that number, from 1."
    impls:
      - {args: [{value: "any"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "ntile"
    description: "The row's part, from 1, when the partition is cut into so many nearly equal ones."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "percent_rank"
    description: "(`rank` - 1) / (rows in the partition - 1)."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "rank"
    description: "The `row_number` of the row's first peer."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "row_number"
    description: "The row's number in its partition, from 1."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "i64?"}
