// Bytes and numbers as digits, and back.
// Needs: draft.cuh

namespace gqe {

// The value of a digit, or -1.
GQE_FN i32 radix_digit(Str s, i64 at, i32 bits) {
  const i32 v = unhex(s, at, 1);
  return v >> bits ? -1 : v;
}

GQE_COLD Str to_digits(const Call& call, Str s, i64 bits) {
  return drafted(call, [&](Writer& w) {
    for (i64 i = 0; i < s.n; i++) {
      for (i64 shift = 8 - bits; shift >= 0; shift -= bits) w.digit(s.p[i] >> shift & ((1 << bits) - 1));
    }
    return true;
  });
}

GQE_COLD Str from_digits(const Call& call, Str s, i64 bits) {
  return drafted(call, [&](Writer& w) {
    u8 byte = 0;
    for (i64 i = 0; i < s.n; i++) {
      const i32 v = radix_digit(s, i, (i32)bits);
      if (v < 0) return false;
      byte = (u8)(byte << bits | v);
      if ((s.n - 1 - i) * bits % 8 == 0) w.byte(byte);
    }
    return true;
  });
}

GQE_COLD Str in_base(const Call& call, i128 value, i64 radix, i64 width) {
  return drafted(call, [&](Writer& w) {
    if (radix < 2 || radix > 36 || width < 0 || width > 64) return false;
    u8 digits[128];
    i32 count = 0;
    u128 v = (u128)value;
    for (; v >> 64; v /= (u64)radix) digits[count++] = (u8)(v % (u64)radix);
    for (u64 low = (u64)v; low || count < max(width, 1ll); low /= radix) digits[count++] = (u8)(low % radix);
    while (count) w.digit(digits[--count]);
    return true;
  });
}

GQE_FN i128 as_unsigned(i64 v) { return (i128)(u64)v; }

GQE_COLD Str to_base64(const Call& call, Str s) {
  return drafted(call, [&](Writer& w) {
    for (i64 at = 0; at < s.n; at += 3) {
      u32 group = 0;
      for (i64 i = at; i < at + 3; i++) group = group << 8 | (i < s.n ? s.p[i] : 0);
      for (i32 i = 0; i < 4; i++) {
        const u32 v = group >> (18 - 6 * i) & 63;
        w.byte(i > s.n - at ? '=' : v < 26 ? 'A' + v : v < 52 ? 'a' + v - 26 : v < 62 ? '0' + v - 52 : v == 62 ? '+' : '/');
      }
    }
    return true;
  });
}

GQE_COLD Str from_base64(const Call& call, Str s) {
  return drafted(call, [&](Writer& w) {
    i64 end = s.n;
    while (end > 0 && end > s.n - 2 && s.p[end - 1] == '=') end--;
    u32 group = 0;
    for (i64 i = 0; i < end; i++) {
      const u8 c = s.p[i];
      if (!is_alphanumeric(c) && c != '+' && c != '/') return false;
      group = group << 6 | (c >= 'a' ? c - 'a' + 26 : c >= 'A' ? c - 'A' : c >= '0' ? c - '0' + 52 : c == '+' ? 62 : 63);
      if (i % 4) w.byte((u8)(group >> (6 - i % 4 * 2)));
    }
    return s.n % 4 == 0;
  });
}

GQE_COLD Str url_encode(const Call& call, Str s) {
  return drafted(call, [&](Writer& w) {
    for (i64 i = 0; i < s.n; i++) {
      const u8 c = s.p[i];
      is_alphanumeric(c) || c == '_' || c == '-' || c == '~' || c == '.' ? w.byte(c) : (w.byte('%'), w.hex(c));
    }
    return true;
  });
}

GQE_COLD Str url_decode(const Call& call, Str s) {
  return drafted(call, [&](Writer& w) {
    for (i64 i = 0; i < s.n; i++) {
      const i32 v = s.p[i] == '%' ? unhex(s, i + 1, 2) : -1;
      w.byte(v < 0 ? s.p[i] : (i += 2, (u8)v));
    }
    return true;
  });
}

GQE_COLD Str checked_utf8(const Call& call, Str s) {
  for (i64 at = 0; at < s.n;) {
    const Rune r = decode(s, at);
    if (r.size == 1 && r.code >= 0x80) return call.fail(), Str{};
    at += r.size;
  }
  return s;
}

GQE_COLD Str mended_utf8(const Call& call, Str s, Str with) {
  return drafted(call, [&](Writer& w) {
    for (i64 at = 0; at < s.n;) {
      const Rune r = decode(s, at);
      r.size == 1 && r.code >= 0x80 ? w.text(with) : w.rune(r.code);
      at += r.size;
    }
    return true;
  });
}

GQE_COLD Str format_blob(const Call& call, Str s) {
  return drafted(call, [&](Writer& w) {
    for (i64 i = 0; i < s.n; i++) {
      const u8 c = s.p[i];
      c >= ' ' && c <= '~' && c != '\\' && c != '\'' && c != '"' ? w.byte(c) : (w.text("\\x"), w.hex(c));
    }
    return true;
  });
}

GQE_COLD Str parse_blob(const Call& call, Str s) {
  return drafted(call, [&](Writer& w) {
    for (i64 i = 0; i < s.n; i++) {
      i32 c = s.p[i];
      if (c >= 0x80) return false;
      if (c == '\\') {
        if ((c = unhex(s, i + 2, 2)) < 0 || s.p[i + 1] != 'x') return false;
        i += 3;
      }
      w.byte((u8)c);
    }
    return true;
  });
}

constexpr u128 UUID_FLIP = (u128)1 << 127;

GQE_COLD Str format_uuid(const Call& call, i128 v) {
  return drafted(call, [&](Writer& w) {
    for (i32 i = 0; i < 16; i++) {
      if (i == 4 || i == 6 || i == 8 || i == 10) w.byte('-');
      w.hex((u8)(((u128)v ^ UUID_FLIP) >> (120 - 8 * i)), 'a');
    }
    return true;
  });
}

GQE_COLD i128 parse_uuid(const Call& call, Str s) {
  if (s.n >= 2 && s.p[0] == '{' && s.p[s.n - 1] == '}') s = part(s, 1, s.n - 1);
  u128 v = 0;
  i64 count = 0;
  for (i64 i = 0; i < s.n; i++) {
    if (s.p[i] == '-') continue;
    const i32 digit = unhex(s, i, 1);
    v = v << 4 | (u32)digit, count += digit < 0 ? 33 : 1;
  }
  if (count != 32) call.fail();
  return (i128)(v ^ UUID_FLIP);
}

GQE_FN Str uuid_bytes(const Call& call, i128 v) {
  return build(call, 16, [&](u8* out) {
    for (i32 i = 0; i < 16; i++) out[i] = (u8)(((u128)v ^ UUID_FLIP) >> (120 - 8 * i));
  });
}

GQE_FN i128 uuid_of_bytes(const Call& call, Str s) {
  if (s.n != 16) return call.fail(), 0;
  u128 v = 0;
  for (i32 i = 0; i < 16; i++) v = v << 8 | s.p[i];
  return (i128)(v ^ UUID_FLIP);
}

GQE_FN i128 make_uuid(i64 high, i64 low, i64 version) {
  return (i128)(((u128)(u64)((high & ~0xF000ll) | version << 12) << 64 | ((u64)low >> 2 | 1ull << 63)) ^ UUID_FLIP);
}

GQE_FN i64 uuid_version(i128 v) { return (i64)(v >> 76) & 15; }

GQE_FN i64 uuid_micros(const Call& call, i128 v) {
  if (uuid_version(v) != 7) call.fail();
  return (i64)(((u128)v ^ UUID_FLIP) >> 80) * 1000;
}

}  // namespace gqe
