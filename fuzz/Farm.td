// The fuzz targets lay their dialect over this file.
