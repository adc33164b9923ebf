from grader.reports.ci_log import CiLog as CiLog
