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
  - name: "null"
    description: "The type of a NULL that nothing has given another."
    structure: {value: string}
  - name: "interval"
    description: "A literal too long for interval_compound: from the low end, 32 bits of months, 32 of days and 64 of microseconds."
    structure: {value: string}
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
  - name: "and"
    description: "False if any argument is, else NULL if any is."
    impls:
      - {args: [{value: "any"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "boolean?"}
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
  - name: "case"
    description: "The result after the first condition that holds, or else the last argument."
    impls:
      - {args: [{value: "any"}, {value: "any"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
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
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "chr"
    description: "The character with a code point."
    impls:
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "coalesce"
    description: "The first argument that is not NULL."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "concat"
    description: "Joins values as text, leaving out NULLs."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "concat_ws"
    description: "Joins the other values as text with the first between them, leaving out NULLs."
    impls:
      - {args: [{value: "string"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "contains"
    description: "Whether the second string occurs in the first."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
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
  - name: "date"
    description: "The same as a cast to DATE."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "date?"}
  - name: "date_diff"
    description: "How many starts of a unit lie between two moments; for weeks, how many whole ones."
    impls:
      - {args: [{value: "string"}, {value: "date"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "string"}, {value: "precision_timestamp<6>"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "date_part"
    description: "The part that a constant word names, such as `'year'`; `extract(year FROM x)` is the same."
    impls:
      - {args: [{value: "string"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "string"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "any?"}
      - {args: [{value: "string"}, {value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "date_trunc"
    description: "The start of the unit that a constant word names, such as `'month'`."
    impls:
      - {args: [{value: "string"}, {value: "date"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "string"}, {value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "day"
    description: "The day of the month."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "dayname"
    description: "The day of the week, in English."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "dayofweek"
    description: "The day of the week, from 0 on Sunday."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "dayofyear"
    description: "The day of the year, from 1."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "decade"
    description: "The year divided by 10."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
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
  - name: "ends_with"
    description: "Whether the first string ends with the second."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "epoch"
    description: "Seconds since 1970, or in an interval."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "epoch_ms"
    description: "Milliseconds since 1970, rounded; or the timestamp that many after 1970."
    impls:
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "epoch_us"
    description: "Microseconds since 1970."
    impls:
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "era"
    description: "1 from the year 1 on, and 0 before."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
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
  - name: "floor"
    description: "Rounds down."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "fp32?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
      - {args: [{value: "decimal<P1,S1>"}], nullability: DECLARED_OUTPUT, return: "decimal?<P,S>"}
  - name: "gcd"
    description: "The greatest common divisor."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "greatest"
    description: "The largest argument that is not NULL."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "hour"
    description: "The hour."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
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
  - name: "isinf"
    description: "Whether the argument is infinite."
    impls:
      - {args: [{value: "fp32"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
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
  - name: "isoyear"
    description: "The year that the ISO week belongs to."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "last_day"
    description: "The last day of the month."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "date?"}
  - name: "lcm"
    description: "The least common multiple."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "u!hugeint"}, {value: "u!hugeint"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "least"
    description: "The smallest argument that is not NULL."
    impls:
      - {args: [{value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "left"
    description: "The first n characters, or all but the last -n."
    impls:
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "length"
    description: "The number of characters."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "like"
    description: "`x LIKE pattern [ESCAPE c]`: `%` matches any characters, and `_` any one."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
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
    description: "The date of a year, month and day, or a number of days after 1970-01-01."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "date?"}
      - {args: [{value: "i32"}], nullability: DECLARED_OUTPUT, return: "date?"}
  - name: "make_timestamp"
    description: "The timestamp of a year, month, day, hour, minute and second, or of microseconds after 1970."
    impls:
      - {args: [{value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "i64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "precision_timestamp?<6>"}
  - name: "microsecond"
    description: "The seconds, as microseconds."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "millennium"
    description: "The millennium; the third began in 2001."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "millisecond"
    description: "The seconds, as whole milliseconds."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "minute"
    description: "The minute."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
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
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "monthname"
    description: "The month, in English."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "string?"}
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
  - name: "not"
    description: "The opposite."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "nullif"
    description: "NULL if the arguments are equal, or else the first."
    impls:
      - {args: [{value: "any"}, {value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "or"
    description: "True if any argument is, else NULL if any is."
    impls:
      - {args: [{value: "any"}, {value: "any"}], variadic: {min: 1}, nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "pi"
    description: "The number π."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "pow"
    description: "The first argument to the power of the second."
    impls:
      - {args: [{value: "fp64"}, {value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "quarter"
    description: "The quarter, from 1 to 4."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "radians"
    description: "Degrees as radians."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "repeat"
    description: "A string n times."
    impls:
      - {args: [{value: "string"}, {value: "i64"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "replace"
    description: "Replaces each occurrence of the second string with the third."
    impls:
      - {args: [{value: "string"}, {value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "reverse"
    description: "Backwards, keeping combining marks, joined emoji and flags together."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "right"
    description: "The last n characters, or all but the first -n."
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
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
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
    description: "Text by a constant format, with `%` and one of `aAbBcdfgGhHIjmMpSTuUVwWxXyY%`. `%-d` and its kin do not pad."
    impls:
      - {args: [{value: "date"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
      - {args: [{value: "precision_timestamp<6>"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "string?"}
  - name: "strlen"
    description: "The number of bytes."
    impls:
      - {args: [{value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "strpos"
    description: "Where the second string first occurs in the first, from 1; or 0."
    impls:
      - {args: [{value: "string"}, {value: "string"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "substring"
    description: "The characters from a position, which counts from 1 or from -1 at the end, up to a length."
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
  - name: "tan"
    description: "Tangent of radians."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
  - name: "tanh"
    description: "Hyperbolic tangent."
    impls:
      - {args: [{value: "fp64"}], nullability: DECLARED_OUTPUT, return: "fp64?"}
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
  - name: "to_weeks"
    description: "So many weeks, as `INTERVAL (n) WEEK` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
  - name: "to_years"
    description: "So many years, as `INTERVAL (n) YEAR` gives."
    impls:
      - {args: [{value: "i64"}], nullability: DECLARED_OUTPUT, return: "interval_compound?<6>"}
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
  - name: "typeof"
    description: "The name of the argument's type."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "string?"}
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
  - name: "week"
    description: "The ISO week."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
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
      - {args: [{value: "interval_compound<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "yearweek"
    description: "The ISO year times 100, plus the ISO week."
    impls:
      - {args: [{value: "date"}], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "precision_timestamp<6>"}], nullability: DECLARED_OUTPUT, return: "i64?"}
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
    description: "Joins two values as text. NULL if either is."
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
aggregate_functions:
  - name: "any_value"
    description: "One of the values that are not NULL: the smallest, where DuckDB takes the first."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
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
  - name: "bool_and"
    description: "Whether every value is true."
    impls:
      - {args: [{value: "boolean"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "bool_or"
    description: "Whether any value is true."
    impls:
      - {args: [{value: "boolean"}], nullability: DECLARED_OUTPUT, return: "boolean?"}
  - name: "count"
    description: "The number of rows, or of those where the argument is not NULL."
    impls:
      - {args: [], nullability: DECLARED_OUTPUT, return: "i64?"}
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "i64?"}
  - name: "count_if"
    description: "The number of true values. NULL if there are no values."
    impls:
      - {args: [{value: "boolean"}], nullability: DECLARED_OUTPUT, return: "u!hugeint?"}
  - name: "max"
    description: "The largest value."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "min"
    description: "The smallest value."
    impls:
      - {args: [{value: "any"}], nullability: DECLARED_OUTPUT, return: "any?"}
  - name: "product"
    description: "The product, by way of logarithms: even that of whole numbers may not be whole."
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
