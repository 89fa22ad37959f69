// Recordanswers prints the digests that `gqe bench tpch` checks against. It takes a folder with a subfolder sfN for each
// scale factor N, holding another engine's answers as q01.parquet to q22.parquet:
//
//	go run ./internal/bench/workload/recordanswers DIR > answers.jsonl
//	mv answers.jsonl internal/bench/workload/tpch_answers.jsonl
//
// The command in bench/ writes such subfolders from DuckDB with --save-answers.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/bench/workload"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "recordanswers:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("name one folder of answers")
	}
	dirs, _ := filepath.Glob(filepath.Join(args[0], "sf*")) // a bad pattern matches nothing
	if len(dirs) == 0 {
		return fmt.Errorf("%s has no subfolder such as sf1", args[0])
	}
	for _, dir := range dirs {
		if err := record(dir); err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
	}
	return nil
}

func record(dir string) error {
	scale, err := strconv.ParseFloat(filepath.Base(dir)[len("sf"):], 64)
	if err != nil {
		return err
	}
	queries, err := workload.TPCH(scale, 0)
	if err != nil {
		return err
	}
	for _, q := range queries {
		want, err := answer.ReadParquet(context.Background(), q.AnswerFile(dir))
		if err != nil {
			return err
		}
		if err := want.SettleTies(q.SortedBy); err != nil {
			return err
		}
		if err := json.NewEncoder(os.Stdout).Encode(workload.Recorded{Scale: scale, Query: q.Name, Digest: want.Digest()}); err != nil {
			return err
		}
	}
	return nil
}
