package pipeline

import "path/filepath"

// Folder returns the absolute path of the pipeline file's folder, or of the current one outside a pipeline.
// Options of the path types are resolved already; this is for a component that starts a program.
func (s *Setup) Folder() string {
	return (&paths{}).resolve(expansion{text: filepath.Dir(s.component.file)})
}
