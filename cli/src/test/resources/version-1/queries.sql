SELECT city, sum(amount) FROM sales GROUP BY city ORDER BY city;
SELECT sum(id) FROM sales WHERE city = 'Oslo';
SELECT sum(id) FROM sales WHERE amount = 11;
