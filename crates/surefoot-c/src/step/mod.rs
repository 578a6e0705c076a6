//! One frame, for one character or a crowd.

mod world;

mod frame;

mod single;

mod crowd;

mod report;

mod root_motion;
