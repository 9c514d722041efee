// Command uplot copies the report's charting library into the folder named by its argument.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/corpus/corpus/internal/gen/archive"
)

func main() {
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(folder string) error {
	files, err := archive.NPM("uplot@1.6.32", "4b8a8191e425658e3ea8c8c1314b0fc679c861ee3a1af2b20c7b16ba50b5133d")
	if err != nil {
		return err
	}
	// Every report is a copy of the library, so the licence goes into the script.
	script := fmt.Appendf(nil, "/*! uPlot 1.6.32\n%s\n*/\n%s", files["LICENSE"], files["dist/uPlot.iife.min.js"])
	return errors.Join(
		os.WriteFile(filepath.Join(folder, "uplot.min.js"), script, 0o644),
		os.WriteFile(filepath.Join(folder, "uplot.min.css"), files["dist/uPlot.min.css"], 0o644),
	)
}
