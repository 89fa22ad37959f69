package s3test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7/pkg/signer"
)

// The server has one bucket and one pair of keys.
const (
	Bucket = "bucket"
	KeyID  = "test-key-id"
	Secret = "test-secret-key"
)

// Point sends this process's S3 requests to an endpoint, and shuts out every other setting and source of keys.
func Point(t *testing.T, endpoint string) {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	none := filepath.Join(t.TempDir(), "none")
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": KeyID, "AWS_SECRET_ACCESS_KEY": Secret,
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": none, "AWS_SHARED_CREDENTIALS_FILE": none,
	} {
		t.Setenv(name, value)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func findProgram(t *testing.T) string {
	t.Helper()
	dir, err := os.Getwd()
	for check(t, err); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found, _ := filepath.Glob(filepath.Join(dir, ".tools", "seaweedfs-*", "bin", "weed")); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	const missing = "SeaweedFS is missing; `make test-tools` fetches it with micromamba"
	if os.Getenv("CI") != "" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

// Server is SeaweedFS, as seen through its proxy.
type Server struct {
	*Proxy
	direct string
}

// Start runs SeaweedFS until the test ends, and points this process at its proxy.
func Start(t *testing.T) *Server {
	t.Helper()
	program, dir := findProgram(t), t.TempDir()
	users := fmt.Sprintf(`{"identities": [{"name": "test", "credentials": [{"accessKey": %q, "secretKey": %q}], "actions": ["Admin"]}]}`, KeyID, Secret)
	check(t, os.WriteFile(filepath.Join(dir, "users.json"), []byte(users), 0o600))
	arguments := strings.Fields(`-logtostderr server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none
		-master.volumeSizeLimitMB=256 -volume.max=32 -volume.minFreeSpace=0 -filer.localSocket=filer.sock
		-s3 -s3.config=users.json -s3.localSocket=s3.sock -s3.port.iceberg=0`)
	services, ports := []string{"s3", "master", "volume", "filer"}, []string(nil)
	for i, service := range services {
		ports = append(ports, reservePort(t), reservePort(t))
		arguments = append(arguments, "-"+service+".port="+ports[2*i], "-"+service+".port.grpc="+ports[2*i+1])
	}
	log, err := os.Create(filepath.Join(dir, "log"))
	check(t, err)
	weed := exec.CommandContext(t.Context(), program, arguments...)
	weed.Dir, weed.Env, weed.Stderr = dir, []string{"HOME=" + dir, "TMPDIR=" + dir, "WEED_MASTER_VOLUME_GROWTH_COPY_1=1"}, log
	check(t, weed.Start())
	running, exited := context.WithCancel(context.Background())
	go func() {
		defer exited()
		_, _ = weed.Wait(), log.Close() // the log says why it ended
	}()
	t.Cleanup(func() {
		<-running.Done() // the end of the test's context has killed it
		for i, service := range services {
			_ = os.Remove("/tmp/seaweedfs-" + service + "-grpc-" + ports[2*i+1] + ".sock") // no flag moves these
		}
	})

	s := &Server{direct: "http://127.0.0.1:" + ports[0]}
	for began := time.Now(); s.put(t, "", "") != nil || s.put(t, "/_ready", "x") != nil; time.Sleep(100 * time.Millisecond) {
		if running.Err() != nil || time.Since(began) > 2*time.Minute {
			text, _ := os.ReadFile(log.Name())
			t.Fatalf("SeaweedFS did not start:\n%s", text)
		}
	}
	s.Proxy = NewProxy(t, s.direct)
	Point(t, s.URL)
	return s
}

// Put stores an object, without gqe's own writer. Its key must need no escapes.
func (s *Server) Put(t *testing.T, key, content string) {
	t.Helper()
	check(t, s.put(t, "/"+key, content))
}

func (s *Server) put(t *testing.T, path, content string) error {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), http.MethodPut, s.direct+"/"+Bucket+path, strings.NewReader(content))
	check(t, err)
	r.Header.Set("X-Amz-Content-Sha256", "UNSIGNED-PAYLOAD")
	response, err := http.DefaultClient.Do(signer.SignV4(*r, KeyID, Secret, "", "us-east-1"))
	if err != nil {
		return err
	} else if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusConflict { // the bucket exists
		return fmt.Errorf("storing %q gave %s, %v", path, response.Status, response.Body.Close())
	}
	return response.Body.Close()
}

// Presigned is an HTTP URL of an object, with a signature in its query.
func (s *Server) Presigned(t *testing.T, key string) string {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/"+Bucket+"/"+key, nil)
	check(t, err)
	return signer.PreSignV4(*r, KeyID, Secret, "", "us-east-1", 600).URL.String()
}
