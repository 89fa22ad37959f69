package remote

import (
	"encoding/base64"
	"encoding/json"
	"net/http"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/sql"
)

const (
	// ClientCookie names a client, and shows that it returns cookies, without which SET would silently do nothing.
	ClientCookie = "gqe_client"
	// Nameless is its value for a client that never misses a SettingsCookie, so that the server need remember nothing.
	Nameless = "-"
	// SettingsCookie holds a client's settings and prepared statements.
	SettingsCookie = "gqe_settings"
	// MostSettingsBytes keeps that cookie within the 8 KiB of headers that clients accept.
	MostSettingsBytes = 6 << 10
)

// Cookies reads the pairs of some headers, and skips those that are malformed.
func Cookies(headers []string) map[string]string {
	values := map[string]string{}
	for _, c := range (&http.Request{Header: http.Header{"Cookie": headers}}).Cookies() {
		values[c.Name] = c.Value
	}
	return values
}

// EncodeSettings gives the value of SettingsCookie.
func EncodeSettings(s sql.Settings) string {
	encoded, _ := json.Marshal(s) // it has only strings and bools
	return base64.RawURLEncoding.EncodeToString(encoded)
}

// DecodeSettings undoes EncodeSettings. No cookie means the defaults.
func DecodeSettings(cookie string) (s sql.Settings, _ error) {
	if cookie == "" {
		return s, nil
	}
	encoded, err := base64.RawURLEncoding.DecodeString(cookie)
	if err != nil || json.Unmarshal(encoded, &s) != nil {
		return s, fault.New(fault.Query, "the cookie %s is not one that gqe gave; connect again", SettingsCookie)
	}
	return s, nil
}
