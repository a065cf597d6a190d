"""The plain, frozen types that travel through gdbridge: values, cases, runs, correspondences, checks and results."""
