"""One reader and one writer for each format.

In a conversion, a column of mixed types becomes text in Parquet, Arrow and GIS layers, and dates of
a worksheet or of Esri JSON become ISO text. A CSV's cells become a workbook's numbers only where
they look the same, and have at most 15 digits. Repeated or empty headers are numbered. Converted
text has commas and decimal points, in UTF-8.
"""
