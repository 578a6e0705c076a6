//! The CPU renderer: stills, contact sheets and animated GIFs.
