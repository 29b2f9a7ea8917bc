// The run of a job whose input is a log.
#pragma once

#include "api/job.h"
#include "report/run_report.h"

bool job_run_report(Job *job, RunReport *report);
