package launch

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func TestJobsAreFoundByTheirLaunchersVariables(t *testing.T) {
	find := func(variables string) (*Job, error) {
		return FindJob(func(name string) string {
			_, rest, _ := strings.Cut(" "+variables+" ", " "+name+"=")
			value, _, _ := strings.Cut(rest, " ")
			return value
		})
	}
	const step = "SLURM_PROCID=2 SLURM_STEP_NUM_TASKS=8 SLURM_STEP_NUM_NODES=2 SLURM_JOB_ID=7 SLURM_STEP_ID=0"
	for variables, want := range map[string]*Job{
		"":                              nil,
		"SLURM_PROCID=0 SLURM_NTASKS=8": nil, // a batch script
		"PMI_RANK=0 PMI_SIZE=1":         nil,
		step:                            {Rank: 2, Size: 8, Name: "7 0 "},
		step + " OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=3 OMPI_COMM_WORLD_LOCAL_SIZE=3 PMIX_NAMESPACE=9": {Rank: 1, Size: 3, Name: "9   ", OneHost: true},
	} {
		if got, err := find(variables); err != nil || (got == nil) != (want == nil) || got != nil && *got != *want {
			t.Errorf("%s: got %+v and %v", variables, got, err)
		}
	}
	if _, err := find("PMI_RANK=3 PMI_SIZE=3"); err == nil || !strings.Contains(err.Error(), "PMI_RANK=3") {
		t.Errorf("got %v", err)
	}
}

func TestRanksMeetDespiteAnOldJobsFiles(t *testing.T) {
	folder := t.TempDir()
	job := func(rank int) *Job { return &Job{Rank: rank, Size: 3, Folder: folder} }
	old := roll{Cards: []card{newCard("0"), newCard("1"), newCard("2")}, Welcome: Welcome{Secret: "old"}}
	for name, value := range map[string]any{"roll": old, "1": newCard("dead")} {
		if err := write(job(0).path(name), value); err != nil {
			t.Fatal(err)
		}
	}
	var followers sync.WaitGroup
	for rank := 1; rank < 3; rank++ {
		followers.Go(func() {
			w, ready, err := job(rank).Follow(t.Context(), strconv.Itoa(rank))
			if err != nil || ready() != nil || w.Secret != "new" || w.Place != (Place{rank, 3}) {
				t.Errorf("rank %d got %+v and %v", rank, w, err)
			}
		})
	}
	addresses, _, err := job(0).Lead(t.Context(), Welcome{Secret: "new", Leader: "0"})
	followers.Wait()
	if left, _ := os.ReadDir(folder); err != nil || !slices.Equal(addresses, []string{"0", "1", "2"}) || len(left) > 0 {
		t.Errorf("got %q and %v, and %v is left", addresses, err, left)
	}
}

func TestAProgramThatIsNoRankIsReported(t *testing.T) {
	for program, want := range map[string]string{"/no/such/gqe": "cannot start rank 1", "true": "rank 1 ended as it started"} {
		children, err := Start(program, 2, Welcome{})
		if err == nil {
			err = children.Ready()
		}
		if children.Stop(nil) != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", program, err)
		}
	}
}
