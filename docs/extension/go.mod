module example.com/mask

go 1.26.0
