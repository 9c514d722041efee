package stages

import (
	"fmt"
	"path/filepath"

	"github.com/corpus/corpus/pipeline"
)

// dirOption is for writers that fill a folder.
type dirOption struct {
	Dir pipeline.Output `yaml:"dir" required:"true" folder:"true" help:"The folder to write to."`
}

func (o dirOption) path(name string) pipeline.Output {
	return pipeline.Output(filepath.Join(string(o.Dir), name))
}

// folderOptions are for writers that join their pieces into one file for each split.
type folderOptions struct {
	dirOption
	Shards bool `yaml:"shards" help:"Write a file for each shard, such as train-00000, and do not join them."`
}

// publish makes SPLIT.EXTENSION, or SPLIT-00000.EXTENSION and so on, of the pieces' files of one name.
func (o folderOptions) publish(job *pipeline.Job, splits []pipeline.Split, name, extension string) error {
	for _, split := range splits {
		if !o.Shards {
			if err := job.Join(split.Pieces, name, o.path(split.Name+"."+extension)); err != nil {
				return err
			}
			continue
		}
		job.Claim(o.Dir, split.Name+"-[0-9][0-9][0-9][0-9][0-9]."+extension)
		for i, piece := range split.Pieces {
			job.Move(piece, name, o.path(fmt.Sprintf("%s-%05d.%s", split.Name, i, extension)))
		}
	}
	return nil
}
