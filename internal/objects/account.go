package objects

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
	"github.com/minio/minio-go/v7/pkg/signer"
	"gopkg.in/ini.v1"

	"github.com/gqe/gqe/internal/fault"
)

var regionName = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)

// account is where S3 is, and who asks.
type account struct {
	variables []string // that it was made from
	endpoint  *url.URL // nil for AWS
	region    string
	regions   sync.Map // by bucket, of those that turned out to lie elsewhere
	keys      *credentials.Credentials
	source    string // of the keys, for messages; empty if there are none
}

var latest struct {
	sync.Mutex
	*account
}

// currentAccount is made again when the environment changes, as it may in a program that embeds gqe.
func currentAccount(ctx context.Context) (*account, error) {
	variables := slices.DeleteFunc(os.Environ(), func(v string) bool { return !strings.HasPrefix(v, "AWS_") })
	latest.Lock()
	defer latest.Unlock()
	if latest.account == nil || !slices.Equal(variables, latest.variables) {
		a, err := newAccount(ctx)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		a.variables, latest.account = variables, a
	}
	return latest.account, nil
}

// readProfile gives the settings of the chosen profile, from both of the AWS files.
func readProfile() (map[string]string, error) {
	home, _ := os.UserHomeDir() // without one, only the variables name files
	name, settings, found := cmp.Or(os.Getenv("AWS_PROFILE"), "default"), map[string]string{}, false
	for _, f := range [][2]string{{"AWS_CONFIG_FILE", "config"}, {"AWS_SHARED_CREDENTIALS_FILE", "credentials"}} {
		path := cmp.Or(os.Getenv(f[0]), filepath.Join(cmp.Or(home, "/"), ".aws", f[1]))
		file, err := ini.LoadSources(ini.LoadOptions{Loose: true, AllowNestedValues: true}, path)
		if err != nil { // it may quote a line that has a secret
			return nil, fault.New(fault.Query, "cannot read the AWS settings in %s; check its permissions and its syntax", path)
		}
		for _, section := range file.Sections() {
			if strings.TrimPrefix(section.Name(), "profile ") == name {
				found = true
				for _, key := range section.Keys() {
					settings[key.Name()] = key.Value()
				}
			}
		}
	}
	if !found && name != "default" {
		return nil, fault.New(fault.Query, "there is no AWS profile %q; check AWS_PROFILE", name)
	}
	return settings, nil
}

func newAccount(ctx context.Context) (*account, error) {
	profile, err := readProfile()
	if err != nil {
		return nil, err
	}
	a := &account{region: cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), profile["region"], "us-east-1")}
	if !regionName.MatchString(a.region) {
		return nil, fault.New(fault.Query, "%q is not the name of a region; check AWS_REGION", a.region)
	}
	if endpoint := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), profile["endpoint_url"]); endpoint != "" {
		parsed, err := parse(endpoint)
		if a.endpoint = parsed.web; err != nil || a.endpoint == nil || a.endpoint.User != nil {
			return nil, fault.New(fault.Query, "the S3 endpoint must be http://HOST[:PORT] or https://HOST[:PORT]; check AWS_ENDPOINT_URL")
		}
	}
	return a, a.findKeys(ctx, profile)
}

// findKeys looks where the AWS tools do, in their order.
func (a *account) findKeys(ctx context.Context, profile map[string]string) error {
	// A proxy cannot reach the addresses that a container or an instance gets its keys from.
	direct := &http.Client{Timeout: 2 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	switch id, secret := os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"); {
	case (id == "") != (secret == ""):
		return fault.New(fault.Query, "only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set; set both or neither")
	case id != "":
		a.keys, a.source = credentials.NewEnvAWS(), "the environment"
	case profile["role_arn"] != "":
		return fault.New(fault.Unsupported, "an AWS profile with role_arn is not supported; use `aws configure export-credentials --format env`")
	case cmp.Or(profile["aws_access_key_id"], profile["credential_process"], profile["sso_role_name"]) != "":
		a.keys, a.source = credentials.NewFileAWSCredentials("", ""), "the AWS profile"
	case os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "":
		a.keys, a.source = credentials.NewIAM(os.Getenv("AWS_ENDPOINT_URL_STS")), "the web identity"
	case cmp.Or(os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"), os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI")) != "":
		a.keys, a.source = credentials.New(&credentials.IAM{Client: direct}), "the container's role"
	case !strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true"):
		keys := credentials.New(&credentials.IAM{Client: direct, Endpoint: os.Getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT")})
		if _, err := keys.GetWithContext(&credentials.CredContext{Context: ctx}); err == nil { // or this is not EC2
			a.keys, a.source = keys, "the instance's role"
		}
	}
	return nil
}

func (a *account) regionOf(bucket string) string {
	if region, ok := a.regions.Load(bucket); ok {
		return region.(string) //nolint:forcetypeassert // nothing else is stored
	}
	return a.region
}

// locate gives the URL of an object, or of its bucket if the key is empty.
func (a *account) locate(region, bucket, key string) *url.URL {
	u := url.URL{Scheme: "https", Host: "s3." + region + ".amazonaws.com", Path: "/" + bucket + "/" + key}
	if strings.HasPrefix(region, "cn-") {
		u.Host += ".cn"
	}
	if e := a.endpoint; e != nil {
		u.Scheme, u.Host, u.Path = e.Scheme, e.Host, strings.TrimSuffix(e.Path, "/")+u.Path
	} else if !strings.ContainsAny(bucket, "._") && bucket == strings.ToLower(bucket) { // other names do not fit the certificate
		u.Host, u.Path = bucket+"."+u.Host, "/"+key
	}
	u.RawPath = s3utils.EncodePath(u.Path)
	return &u
}

// sign covers the body too, so S3 refuses one that was damaged on its way.
func (a *account) sign(r *http.Request, region string, body []byte) (*http.Request, error) {
	if a.keys == nil {
		return r, nil
	}
	keys, err := a.keys.GetWithContext(&credentials.CredContext{Context: r.Context(), Client: keyClient})
	if err != nil { // it may quote what held the keys
		return nil, fault.New(fault.Query, "cannot get S3 keys from %s; see whether `aws sts get-caller-identity` can, or log in again", a.source)
	}
	sum := sha256.Sum256(body)
	r.Header.Set("X-Amz-Content-Sha256", hex.EncodeToString(sum[:]))
	return signer.SignV4(*r, keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken, region), nil
}
