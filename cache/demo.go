package cache

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gh-oncall/gh-oncall/cache/internal/sim"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
)

// demoLifetime is how long the demo's story stays fresh enough to go on with.
const demoLifetime = 3 * time.Hour

// enterDemo puts the simulator in GitHub's place, and keeps the demo and real repositories out of each other's database.
func (c *Cache) enterDemo(ctx context.Context) error {
	path := c.options.Path
	epoch, err := c.store.Milestone(ctx, store.DemoEpoch)
	if err != nil {
		return err
	}
	if !c.options.Demo {
		if !epoch.IsZero() {
			return fmt.Errorf("%s is the demo's database: add --demo, or choose another path with --db", path)
		}
		return nil
	}
	if epoch.IsZero() {
		if used, err := c.store.HasRepos(ctx); used || err != nil {
			return errors.Join(err, fmt.Errorf("%s holds real repositories: give the demo another path with --db", path))
		}
	}
	writes := path + ".writes"
	if c.now().Sub(epoch).Abs() > demoLifetime {
		epoch = c.now().Truncate(time.Second)
		if err := os.Remove(writes); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := errors.Join(c.store.Wipe(ctx), c.store.SetMilestone(ctx, store.DemoEpoch, epoch)); err != nil {
			return err
		}
	}
	server := sim.Demo(epoch, c.options.Now)
	c.options.Repos, c.token, c.transport = []Repo{{sim.Host, "acme/mesh"}}, sim.Token, server
	return server.Persist(writes)
}
