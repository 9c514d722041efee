// Command critic measures whether the built-in critic has learnt to read Tibetan, beside IBM Model 1.
// It trains on the 84000 translation memory, less every tenth text and the medical pairs, and tests on those texts.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/corpus/corpus/sspa"
)

func main() {
	settings := sspa.DefaultTrainOptions()
	data := flag.String("data", "../shared/data/bo", "the folder of parallel.tsv.gz, parallel-docs.tsv and parallel-medical.tsv.gz")
	file := flag.String("critic", ".cache/critic.safetensors", "the critic's file, which is trained unless it exists")
	prealign := flag.Bool("prealign", false, "measure prealignment against random swaps, and not the critic")
	tuning := flag.Bool("tuning", false, "hold out other texts than the test's, to choose settings on")
	flag.IntVar(&settings.Steps, "steps", settings.Steps, "training steps")
	flag.Uint64Var(&settings.Seed, "seed", settings.Seed, "the training's seed")
	flag.IntVar(&settings.Workers, "workers", runtime.GOMAXPROCS(0), "cores to use")
	flag.Parse()
	if err := run(*data, *file, settings, *prealign, *tuning); err != nil {
		log.Fatal(err)
	}
}

func run(data, file string, settings sspa.TrainOptions, prealign, tuning bool) error {
	train, test, err := readPairs(data, tuning)
	if err != nil {
		return err
	}
	if _, err := os.Stat(file); errors.Is(err, os.ErrNotExist) {
		if err := trainCritic(file, train, settings); err != nil {
			return err
		}
	}
	critic, err := sspa.OpenCritic(file, "cpu")
	if err != nil {
		return err
	}
	defer func() { _ = critic.Close() }()
	if prealign {
		return measurePrealign(data, critic, train)
	}
	return measureReading(critic, train, test, settings.Workers)
}

func measureReading(critic sspa.Critic, train, test []pair, workers int) error {
	trials := makeTrials(critic, test)
	fmt.Printf("%d training pairs, %d test pairs\n\n", len(train), len(test))
	fmt.Printf("| model | first of %d | beats the permutation |\n|---|---|---|\n", candidates)
	for _, model := range []struct {
		name  string
		score scorer
	}{
		{"critic", func(batch []sspa.TokenPair) error { return critic.Score(batch, false) }},
		{"IBM Model 1", trainModel1(tokenise(critic, train)).score},
	} {
		first, ordered, err := judge(trials, model.score, workers)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.1f%% | %.1f%% |\n", model.name, 100*first, 100*ordered)
	}
	return nil
}

func trainCritic(file string, pairs []pair, settings sspa.TrainOptions) error {
	settings.Checkpoint = file + ".checkpoint"
	settings.Report = func(p sspa.TrainProgress) {
		if p.Validated {
			log.Printf("step %d: train loss %.3f, valid loss %.3f", p.Step, p.TrainLoss, p.ValidLoss)
		}
	}
	defer func(started time.Time) { log.Printf("training took %.0f s", time.Since(started).Seconds()) }(time.Now())
	var model bytes.Buffer
	_, err := sspa.TrainCritic(context.Background(), &model, func(visit func(source, target []byte)) error {
		for _, p := range pairs {
			visit([]byte(p.source), []byte(p.target))
		}
		return nil
	}, nil, settings)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, model.Bytes(), 0o666)
}
