package cuda

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqe/gqe/gpu/internal/codecache"
	"github.com/gqe/gqe/internal/fault"
)

// oldestCUDA is the oldest driver API and NVRTC that gqe accepts.
const oldestCUDA Version = 12000

// cacheName ends in the version of the entries' form.
const cacheName = "kernels-v1"

var nvrtcNames = []string{"libnvrtc.so.13", "libnvrtc.so.12"}

// CacheDir is the folder that keeps compiled kernels between processes. An error says why there is none that can be
// written, which costs only time.
func CacheDir() (string, error) {
	disk, err := codecache.OpenDisk(cacheName)
	if err == nil {
		err = disk.Put(codecache.Key("is this folder writable?"), nil)
	}
	if err != nil {
		return "", fault.New(fault.Resource, "compiled kernels cannot be kept: %w; set GQE_CACHE_DIR to a folder of your own", err)
	}
	return disk.Dir(), nil
}

// FindCompiler loads the first NVRTC that can serve the target. If GQE_NVRTC names a library or its folder, it looks
// only there. Otherwise it tries the given folders, the loader's path, and where the toolkit, conda and pip install it.
func FindCompiler(target Target, folders ...string) (*Compiler, error) {
	if chosen := os.Getenv("GQE_NVRTC"); chosen != "" {
		return chosenCompiler(chosen, target)
	}
	c, refusals := firstCompiler(slices.Concat(librariesIn(folders), nvrtcNames, librariesIn(installFolders())), target)
	if c != nil {
		return c, nil
	}
	problem := "neither " + strings.Join(nvrtcNames, " nor ") + " is on the loader's path or in a CUDA, conda or pip folder"
	if len(refusals) > 0 {
		problem = strings.Join(refusals, "; ")
	}
	return nil, fault.New(fault.Resource, "no usable NVRTC, the CUDA kernel compiler: %s; run `%s` or install the CUDA toolkit, "+
		"and set GQE_NVRTC to the library's folder if it is still not found", problem, installCommand(target))
}

func chosenCompiler(path string, target Target) (*Compiler, error) {
	path, err := filepath.Abs(path)
	var info os.FileInfo
	if err == nil {
		info, err = os.Stat(path)
	}
	if err != nil {
		return nil, fault.New(fault.Resource, "GQE_NVRTC: %w; set it to the NVRTC library or its folder, or unset it", err)
	}
	paths := []string{path}
	if info.IsDir() {
		paths = librariesIn(paths)
	}
	c, refusals := firstCompiler(paths, target)
	if c != nil {
		return c, nil
	}
	if len(paths) == 0 {
		refusals = []string{path + " holds neither " + strings.Join(nvrtcNames, " nor ")}
	}
	return nil, fault.New(fault.Resource, "GQE_NVRTC: %s; run `%s` and name that library's folder, or unset it",
		strings.Join(refusals, "; "), installCommand(target))
}

// firstCompiler returns the first library that will do, or else why each one that exists will not.
func firstCompiler(paths []string, target Target) (*Compiler, []string) {
	var refusals []string
	for _, path := range paths {
		if !filepath.IsAbs(path) && bind(path, nil) != nil {
			continue // not on the loader's path
		}
		c, err := loadCompiler(path, target)
		if err == nil {
			return c, nil
		}
		if !slices.Contains(refusals, err.Error()) {
			refusals = append(refusals, err.Error())
		}
	}
	return nil, refusals
}

// librariesIn lists the NVRTC libraries in folders. It skips relative folders, so that the working directory never
// supplies code.
func librariesIn(folders []string) []string {
	var paths []string
	for _, folder := range folders {
		for _, name := range nvrtcNames {
			path := filepath.Join(folder, name)
			if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// systemPrefixes are the installation prefixes that no environment variable names.
var systemPrefixes = []string{"/usr/local/cuda", "/opt/cuda", "/usr/local", "/usr"}

// installFolders lists where installers put NVRTC, the user's own environments first.
func installFolders() []string {
	prefixes := []string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), os.Getenv("CONDA_PREFIX"), os.Getenv("VIRTUAL_ENV")}
	if python, err := exec.LookPath("python3"); err == nil {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(python)))
	}
	if home, err := os.UserHomeDir(); err == nil {
		prefixes = append(prefixes, filepath.Join(home, ".local"))
	}
	var folders []string
	for _, prefix := range append(prefixes, systemPrefixes...) {
		if prefix == "" {
			continue
		}
		for _, pattern := range []string{"lib64", "lib", "targets/*/lib", "lib*/python3*/*-packages/nvidia/cu*/lib"} {
			matches, _ := filepath.Glob(filepath.Join(prefix, pattern)) // a prefix that is no valid pattern matches nothing
			folders = append(folders, matches...)
		}
	}
	return folders
}

// installCommand fetches an NVRTC that suits the target. Release 13 dropped the cards before compute capability 7.5.
func installCommand(target Target) string {
	if target.Driver.Major() == 12 || target.Major*10+target.Minor < 75 {
		return "pip install nvidia-cuda-nvrtc-cu12"
	}
	return "pip install 'nvidia-cuda-nvrtc==13.0.*'"
}
