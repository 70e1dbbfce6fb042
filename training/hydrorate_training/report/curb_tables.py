"""The curb paper's printed errors, for inlets of 0.61, 1.22, 2.44 and 3.05 m in turn.

Its overall figures are in the bundled models' cards.
"""

TABLE_6 = {
    "izzard-analytical": {"RMSE": (0.47, 0.26, 0.45, 0.57), "MAPE": (64.34, 16.46, 15.29, 15.97)},
    "izzard-empirical": {"RMSE": (1.22, 1.14, 1.96, 1.79), "MAPE": (178.55, 86.19, 73.48, 53.72)},
    "li": {"RMSE": (0.54, 0.32, 0.56, 0.60), "MAPE": (71.48, 21.98, 19.13, 17.63)},
    "wasley": {"RMSE": (0.29, 0.29, 0.66, 1.01), "MAPE": (38.33, 20.12, 24.51, 31.52)},
    "zwamborn": {"RMSE": (0.16, 0.31, 0.47, 0.68), "MAPE": (19.59, 22.55, 16.66, 19.59)},
    "hammonds-holley": {"RMSE": (1.94, 2.95, 3.23, 0.91), "MAPE": (246.07, 169.21, 63.33, 19.50)},
    "muhammad": {"RMSE": (0.20, 0.16, 0.50, 0.72), "MAPE": (27.91, 9.31, 16.63, 19.66)},
    "hec22": {"RMSE": (0.31, 0.23, 0.56, 0.79), "MAPE": (43.22, 17.01, 20.65, 24.27)},
}

TABLE_10 = {"anfis": {"RMSE": (0.13, 0.26, 0.19, 0.17), "MAPE": (16.48, 14.75, 5.86, 5.11)}}
