package launch

import (
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/internal/fault"
)

// Job is this process's part in what mpirun or srun started.
type Job struct {
	Rank, Size int
	Name       string // tells the job from others that run at the same time
	OneHost    bool   // the launcher says that all ranks are here
	Folder     string // which all ranks see; a folder in the user's cache if empty
}

// launchers lists each one's variables. mpirun comes first, since it may itself run under srun. A batch script has SLURM_PROCID
// and SLURM_NTASKS too, but no step.
var launchers = []struct {
	rank, size string
	here       string // how many ranks are on this host
	hosts      string
	names      []string
}{
	{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", "", []string{"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "OMPI_MCA_orte_hnp_uri"}},
	{"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_NUM_NODES", []string{"PMI_JOBID", "SLURM_JOB_ID", "SLURM_STEP_ID"}},
	{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "", "SLURM_STEP_NUM_NODES", []string{"SLURM_JOB_ID", "SLURM_STEP_ID"}},
}

// FindJob reads a launcher's variables. It gives nil if there is none, or it started only one process.
func FindJob(getenv func(string) string) (*Job, error) {
	for _, l := range launchers {
		if getenv(l.rank) == "" || getenv(l.size) == "" {
			continue
		}
		rank, rankErr := strconv.Atoi(getenv(l.rank))
		size, sizeErr := strconv.Atoi(getenv(l.size))
		if rankErr != nil || sizeErr != nil || rank < 0 || rank >= size {
			return nil, fault.New(fault.Query, "%s=%s and %s=%s name no rank; unset them, or give --ranks",
				l.rank, getenv(l.rank), l.size, getenv(l.size))
		}
		if size == 1 {
			break
		}
		j := &Job{Rank: rank, Size: size, OneHost: getenv(l.here) == getenv(l.size) || getenv(l.hosts) == "1"}
		for _, name := range l.names {
			j.Name += getenv(name) + " "
		}
		if strings.TrimSpace(j.Name) == "" && j.OneHost {
			j.Name = strconv.Itoa(os.Getppid())
		}
		return j, nil
	}
	return nil, nil
}

// Host is the address that the job's other ranks can reach this one at.
func (j *Job) Host() (string, error) {
	if j.OneHost {
		return "127.0.0.1", nil
	}
	return OwnHost()
}

// OwnHost is this machine's IP address: $GQE_HOST, or that of its name, or the first that an interface has.
func OwnHost() (string, error) {
	if host := os.Getenv("GQE_HOST"); host != "" {
		return host, nil
	}
	addresses, _ := net.InterfaceAddrs() // with none, the error below follows
	var own []net.IP
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
			own = append(own, network.IP)
		}
	}
	if len(own) == 0 {
		return "", fault.New(fault.Resource, "this machine has no address that others can reach; set GQE_HOST to one")
	}
	if name, err := os.Hostname(); err == nil && len(own) > 1 {
		named, _ := net.LookupIP(name) // many machines' names are unknown
		if i := slices.IndexFunc(own, func(ip net.IP) bool { return slices.ContainsFunc(named, ip.Equal) }); i >= 0 {
			return own[i].String(), nil
		}
	}
	return own[0].String(), nil
}
