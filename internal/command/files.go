package command

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Stamp fails if the program cannot be found. Otherwise it returns text that
// changes when the program does, or a file that an argument names, such as a
// script or a model. It goes by size and time, since models can be huge.
func (p Program) Stamp() (string, error) {
	program := p.Args[0]
	if filepath.Base(program) != program {
		program = p.resolve(program)
	}
	program, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	files := []string{program}
	for _, argument := range p.Args[1:] {
		_, value, _ := strings.Cut(argument, "=")
		files = append(files, p.resolve(argument), p.resolve(value))
	}
	var stamp []byte
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			stamp = fmt.Appendln(stamp, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(stamp), nil
}

func (p Program) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Dir, path)
}
